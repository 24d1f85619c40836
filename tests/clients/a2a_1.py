"""Works with a node through the official A2A SDK 1.x, and prints what it got as JSON.

Arguments: the node's origin, and its public key in PEM form. The token is in NGARI_TOKEN.
"""

import asyncio
import json
import os
import sys
from typing import Any

import httpx
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory
from a2a.types import (
    CancelTaskRequest,
    GetExtendedAgentCardRequest,
    GetTaskRequest,
    ListTasksRequest,
    Message,
    Part,
    Role,
    SendMessageRequest,
)
from a2a.utils.errors import TaskNotCancelableError
from a2a.utils.signing import InvalidSignaturesError, create_signature_verifier
from google.protobuf.json_format import MessageToDict


def asking(text: str) -> SendMessageRequest:
    message = Message(message_id=text, role=Role.ROLE_USER, parts=[Part(text=text)])
    return SendMessageRequest(message=message)


async def work(origin: str, key: str) -> dict[str, Any]:
    headers = {"Authorization": f"Bearer {os.environ['NGARI_TOKEN']}"}
    http = httpx.AsyncClient(headers=headers, timeout=120, trust_env=False)
    verify = create_signature_verifier(lambda _id, _url: key, ["EdDSA"])
    card = await A2ACardResolver(http, origin).get_agent_card(signature_verifier=verify)
    plain, streaming = (
        ClientFactory(ClientConfig(httpx_client=http, streaming=it)).create(card)
        for it in (False, True)
    )
    verify(await plain.get_extended_agent_card(GetExtendedAgentCardRequest()))

    [sent] = [it async for it in plain.send_message(asking("What is the notice period?"))]
    events = [it async for it in streaming.send_message(asking("And the notice again?"))]
    found: dict[str, Any] = {
        "skills": [skill.id for skill in card.skills],
        "events": [event.WhichOneof("payload") for event in events],
        "listed": (await plain.list_tasks(ListTasksRequest())).total_size,
        "tasks": [
            MessageToDict(sent.task),
            MessageToDict(await plain.get_task(GetTaskRequest(id=events[0].task.id))),
        ],
    }
    try:
        await plain.cancel_task(CancelTaskRequest(id=sent.task.id))
    except TaskNotCancelableError:
        found["too_late_to_cancel"] = True
    card.skills[0].name = "Payments"
    try:
        verify(card)
    except InvalidSignaturesError:
        found["changed_card_fails"] = True
    return found


print(json.dumps(asyncio.run(work(*sys.argv[1:]))))

"""Works with a node through the official A2A SDK 0.3, and prints what it got as JSON.

The argument is the node's origin. The token is in NGARI_TOKEN.
"""

import asyncio
import json
import os
import sys
from typing import Any

import httpx
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory, create_text_message_object
from a2a.types import Task, TaskQueryParams


async def work(origin: str) -> dict[str, Any]:
    headers = {"Authorization": f"Bearer {os.environ['NGARI_TOKEN']}"}
    http = httpx.AsyncClient(headers=headers, timeout=120, trust_env=False)
    card = await A2ACardResolver(http, origin).get_agent_card()
    tasks: list[Task] = []
    for streaming in (False, True):
        client = ClientFactory(ClientConfig(httpx_client=http, streaming=streaming)).create(card)
        message = create_text_message_object(content="What is the notice period?")
        events = [event async for event in client.send_message(message)]
        # As the SDK has put it together from the events.
        assert isinstance(events[-1], tuple)
        tasks.append(events[-1][0])
    tasks.append(await client.get_task(TaskQueryParams(id=tasks[0].id)))
    return {
        "skills": [skill.id for skill in card.skills],
        "tasks": [task.model_dump(mode="json") for task in tasks],
    }


print(json.dumps(asyncio.run(work(sys.argv[1]))))

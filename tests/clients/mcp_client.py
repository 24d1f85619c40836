"""Works with a node through the official MCP client, and prints what it got as JSON.

Arguments: the client's mode; and a URL, or the server's entry from `ngari mcp config`. The token
is in NGARI_TOKEN. After its first line it waits for one, while the owner approves.
"""

import asyncio
import json
import os
import sys
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def transport(server: str) -> Any:  # noqa: ANN401
    if server.startswith("{"):
        return StdioServerParameters(**json.loads(server))
    headers = {"Authorization": f"Bearer {os.environ['NGARI_TOKEN']}"}
    http = httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False)
    return streamable_http_client(server, http_client=http)


async def work(mode: str, server: str) -> None:
    async with Client(transport(server), mode=mode) as client:
        tools = (await client.list_tools()).tools
        search = await client.call_tool("rag_search", {"query": "notice period"})
        mail = {"to": "me", "subject": "Notice", "body": "Three months"}
        proposed = (await client.call_tool("send_email", mail)).structured_content
        found = {
            "version": client.protocol_version,
            "tools": [tool.model_dump(by_alias=True) for tool in tools],
            "search": search.structured_content,
            "proposed": proposed,
        }
        print(json.dumps(found), flush=True)
        await asyncio.to_thread(sys.stdin.readline)
        polled = await client.call_tool("approval_status", {"approval_id": proposed["approval_id"]})
        print(json.dumps(polled.structured_content))


asyncio.run(work(*sys.argv[1:]))

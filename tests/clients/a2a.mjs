// Works with a node through the official JavaScript A2A SDK, and prints what it got as JSON.
//
// Arguments: the node's origin, and its public key in PEM form. The token is in NGARI_TOKEN.

import { createPublicKey } from "node:crypto";
import { Message, Task, verifyAgentCardSignature } from "@a2a-js/sdk";
import { ClientFactory, DefaultAgentCardResolver } from "@a2a-js/sdk/client";

const [origin, key] = process.argv.slice(2);
const options = { serviceParameters: { Authorization: `Bearer ${process.env.NGARI_TOKEN}` } };
const verify = verifyAgentCardSignature(async () => createPublicKey(key));
// The SDK reports a signature that fails on standard output.
console.debug = () => {};

const card = await new DefaultAgentCardResolver().resolve(origin);
await verify(card);
const client = await new ClientFactory().createFromAgentCard(card);
await client.getAgentCard(options, verify);
const asking = (text) => ({
  message: Message.fromJSON({ messageId: text, role: "ROLE_USER", parts: [{ text }] }),
});

const sent = await client.sendMessage(asking("What is the notice period?"), options);
const events = [];
for await (const event of client.sendMessageStream(asking("And the notice again?"), options)) {
  events.push(event.payload);
}
const streamed = await client.getTask({ id: events[0].value.id }, options);
const fails = (attempt) => attempt.then(() => false, () => true);
console.log(
  JSON.stringify({
    skills: card.skills.map((skill) => skill.id),
    events: events.map((event) => event.$case),
    listed: (await client.listTasks({ status: 0 }, options)).totalSize,
    tasks: [sent, streamed].map(Task.toJSON),
    too_late_to_cancel: await fails(client.cancelTask({ id: sent.id }, options)),
    changed_card_fails: await fails(verify({ ...card, name: "another" })),
  }),
);

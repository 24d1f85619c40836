// Leads through installing the box's certificate on the device that shows this page.

import { call } from "../api.js";
import { fill, h } from "../dom.js";
import { action } from "../forms.js";
import { card, hint, notice } from "../parts.js";
import { box } from "../pulse.js";
import { boxHeading } from "./box.js";

/** @type {[string, RegExp, string][]} */
const DEVICES = [
  [
    "iPhone and iPad",
    /iPhone|iPad/,
    "Download it in Safari. In Settings, open Profile Downloaded and install it. Then turn it on under General, About, Certificate Trust Settings.",
  ],
  ["Android", /Android/, "In Settings, search for CA certificate, and choose the downloaded file."],
  [
    "Mac",
    /Macintosh/,
    "Open the file. In Keychain Access, open the certificate, and under Trust choose Always Trust.",
  ],
  [
    "Windows",
    /Windows/,
    "Open the file, choose Install Certificate, and place it in Trusted Root Certification Authorities.",
  ],
  [
    "Linux, and Firefox",
    /X11|Firefox/,
    "In the browser's settings, search for certificates, and import the file as an authority for websites.",
  ],
];

/** @type {(pageAfter?: string) => Promise<Part>} */
export async function certificateSteps(pageAfter = "") {
  const { fingerprint, name, has_owners_certificate } = await call("tls");
  const groups = fingerprint.toUpperCase().match(/.{4}/g) ?? [];
  const said = h("p.hint", { role: "status" });
  const compare = async () => {
    await call("show_fingerprint");
    const where = box.latest?.standing?.has_display
      ? "on the box's display"
      : "in the box's terminal";
    fill(said, `It is now ${where}.`);
  };
  const ways = DEVICES.map(([device, agent, how]) =>
    h("details", { open: agent.test(navigator.userAgent) }, h("summary", device), h("p", how)),
  );
  const named = `https://${name}${location.port && `:${location.port}`}/`;
  const isNeedless = has_owners_certificate || location.protocol === "http:";
  return [
    isNeedless && notice("calm", h("p", "This browser needs no certificate. Other devices may.")),
    h(
      "p",
      "With the box's certificate, this device knows that it speaks to your box. The browser stops warning you, and passkeys work. It is good only for this box's own names and for private addresses.",
    ),
    card(
      "1. Download it",
      h(
        "div.row",
        h("a.button", { href: "certificate.crt", download: "" }, "Download the certificate"),
      ),
    ),
    card(
      "2. Compare its fingerprint",
      h(
        "p",
        "Your device shows the SHA-256 fingerprint as it installs the certificate. It must start as the box itself says.",
      ),
      h("code.secret", h("strong", groups.slice(0, 8).join(" ")), " ", groups.slice(8).join(" ")),
      h("div.row", action("button", "Show it on the box", compare)),
      said,
    ),
    card(
      "3. Install it",
      ways,
      hint("Then open ", h("a", { href: named + pageAfter }, named), " and log in."),
    ),
  ];
}

/** @type {Page} */
export const certificate = async () => [boxHeading(), await certificateSteps()];

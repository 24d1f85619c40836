"""The OAuth endpoints of Microsoft and Google."""

import base64
import hashlib
import secrets
from urllib.parse import parse_qsl, urlencode, urlsplit

from catalog import GOOGLE, MICROSOFT, Provider

CLIENTS = {"microsoft": ("microsoft-client", None), "google": ("google-client", "google-secret")}
MAIL_SCOPES = {
    "microsoft": {
        "https://outlook.office.com/IMAP.AccessAsUser.All",
        "https://outlook.office.com/SMTP.Send",
    },
    "google": {"https://mail.google.com/"},
}
USER_CODE = "FLOUR-42"

Form = dict[str, str]
Answer = tuple[int, dict[str, str | int]]

# What was asked for, by its device code or its authorization code.
requests: dict[str, Form] = {}


def refusal(error: str, description: str = "") -> Answer:
    return 400, {"error": error, "error_description": description or error}


def is_client(provider: Provider, form: Form) -> bool:
    return (form.get("client_id"), form.get("client_secret")) == CLIENTS[provider.name]


def device_code(provider: Provider, form: Form) -> Answer:
    if not is_client(provider, form):
        return refusal("unauthorized_client", "AADSTS700016: Application was not found.")
    code = secrets.token_hex()
    requests[code] = {**form, "decision": "authorization_pending"}
    page = "https://microsoft.com/devicelogin"
    fields = {"device_code": code, "user_code": USER_CODE, "verification_uri": page}
    return 200, {**fields, "expires_in": 900, "interval": 1}


def decide_on_device(*, allows: bool) -> None:
    """The owner types the latest code on Microsoft's page."""
    [*_, latest] = requests.values()
    latest["decision"] = "" if allows else "authorization_declined"


def visit(url: str, withheld_scope: str) -> str:
    """The owner signs in at that address. Returns where the browser is sent."""
    asked = dict(parse_qsl(urlsplit(url).query))
    assert urlsplit(asked["redirect_uri"]).hostname in ("127.0.0.1", "localhost")
    assert (asked["response_type"], asked["code_challenge_method"]) == ("code", "S256")
    scope = " ".join(it for it in asked["scope"].split() if it != withheld_scope)
    code = f"4/{secrets.token_hex()}"
    requests[code] = {**asked, "scope": scope}
    return f"{asked['redirect_uri']}/?{urlencode({'state': asked['state'], 'code': code})}"


def issue(provider: Provider, *, with_refresh_token: bool) -> dict[str, str | int]:
    access = f"access-{secrets.token_hex()}"
    provider.access_tokens.add(access)
    tokens: dict[str, str | int] = {"token_type": "Bearer", "access_token": access}
    if with_refresh_token:
        refresh = f"refresh-{secrets.token_urlsafe(1200)}"
        provider.refresh_tokens.add(refresh)
        tokens["refresh_token"] = refresh
    return {**tokens, "expires_in": 3599}


def renew(provider: Provider, token: str) -> Answer:
    if token not in provider.refresh_tokens:
        return refusal("invalid_grant", "Token has been expired or revoked.")
    # Microsoft gives a new one each time. This stand-in is stricter, and ends the old one at once.
    if provider is MICROSOFT:
        provider.refresh_tokens.remove(token)
    return 200, issue(provider, with_refresh_token=provider is MICROSOFT)


def token(provider: Provider, form: Form) -> Answer:
    if not is_client(provider, form):
        return refusal("invalid_client")
    if form["grant_type"] == "refresh_token":
        return renew(provider, form["refresh_token"])
    code = form.get("code") or form["device_code"]
    if decision := requests.get(code, {}).get("decision"):
        return refusal(decision)
    asked = requests.pop(code, None)
    if asked is None or (form["grant_type"] == "authorization_code" and not is_proven(asked, form)):
        return refusal("invalid_grant")
    scopes = set(asked["scope"].split())
    if provider is MICROSOFT and not MAIL_SCOPES[provider.name] <= scopes:
        return refusal("invalid_scope")
    is_lasting = "offline_access" in scopes or (
        provider is GOOGLE and asked.get("access_type") == "offline"
    )
    return 200, {**issue(provider, with_refresh_token=is_lasting), "scope": asked["scope"]}


def is_proven(asked: Form, form: Form) -> bool:
    digest = hashlib.sha256(form["code_verifier"].encode()).digest()
    challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
    return (asked["code_challenge"], asked["redirect_uri"]) == (challenge, form["redirect_uri"])

"""Keeps other web sites away from the server, and the page from loading or sending anything elsewhere."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, so that the server can be reached through a tunnel. A site that points its own name at this machine
# (DNS rebinding) still has to send that name.
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # The next grove may be served at the same address, and no text should stay behind in a browser's cache.
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["path"])
        await (JSONResponse({"error": refusal}, 403) if refusal else self._app)(scope, receive, send_guarded)


def _refusal(headers: Headers, path: str) -> str | None:
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return "This server answers only to the names localhost and 127.0.0.1. Use one of them in the address."
    # Another site may link to the page, which tells it nothing, but it may not make the server work.
    foreign = path != "/" and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return "Other web pages may not use this server. Open its own page, or call it from a program."
    return None

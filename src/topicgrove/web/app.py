"""The ASGI application: the API's answers, the page's files, and one form for every error."""

import json
from collections.abc import Callable
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from topicgrove.errors import InputError
from topicgrove.views.map.page import served_files
from topicgrove.web.answers import ANSWERS, search_by_upload
from topicgrove.web.edits import edit_asked
from topicgrove.web.guard import Guard
from topicgrove.web.live import LiveGrove
from topicgrove.web.query import Query
from topicgrove.web.uploads import body_of


def application(live: LiveGrove) -> ASGIApp:
    def respond(answer: Callable[..., Any], request: Request, *body: bytes) -> Response:
        served, query = live.current, Query(request.query_params)
        result = answer(served, query, *body)
        query.check_all_known()
        text = json.dumps(result, ensure_ascii=False, separators=(",", ":"), default=str)
        live.answered.set()
        return Response(text, headers={"Grove-Version": str(served.version)}, media_type="application/json")

    def answering(name: str, answer: Callable[..., Any]) -> Route:
        return Route(f"/api/{name}", lambda request: respond(answer, request))

    async def upload(request: Request) -> Response:
        return await run_in_threadpool(respond, search_by_upload, request, await body_of(request))

    def edit(request: Request) -> Response:
        done = live.edit(edit_asked(Query(request.query_params)))
        return JSONResponse({"edit": str(done)}, headers={"Grove-Version": str(live.current.version)})

    routes = [
        *(answering(name, answer) for name, answer in ANSWERS.items()),
        Route("/api/search", upload, methods=["POST"]),
        Route("/api/edit", edit, methods=["POST"]),
        *(
            Route(address, Response(content, media_type=kind), methods=["GET"])
            for address, (kind, content) in served_files().items()
        ),
    ]
    handlers = dict.fromkeys([InputError, HTTPException, ClientDisconnect, Exception], _failure)
    return Guard(Starlette(routes=routes, exception_handlers=handlers))


async def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, InputError | ClientDisconnect):
        return JSONResponse({"error": str(error)}, 400)
    return JSONResponse({"error": "The server failed. Its terminal shows why."}, 500)

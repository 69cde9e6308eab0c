"""Three versions of one API, from handlers that know only the newest models."""

import json
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from protocols.users import VERSION, VERSIONS, DecodeError, RefusedError, codec, models
from protocols.users.convert import convert

KEYS = {model: key for key, model in models.TYPES.items()}


class VersionedRoute(APIRoute):
    """Converts a request up from the version in its header, and the response back down."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_any_version(request: Request) -> Response:
            version = request.headers.get("api-version", VERSION)
            if version not in VERSIONS:
                raise HTTPException(400, f"API-Version must be one of: {', '.join(VERSIONS)}")
            if version == VERSION:
                return await handle(request)
            return self.downgraded(await handle(await self.upgraded(request, version)), version)

        return handle_any_version

    async def upgraded(self, request: Request, version: str) -> Request:
        if self.body_field is None:
            return request
        model = self.body_field.field_info.annotation
        try:
            body = codec.decode_from(model, await request.json(), version).message
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise HTTPException(422, {"path": "", "reason": "the body is not JSON"}) from None
        except (DecodeError, RefusedError) as error:
            raise HTTPException(422, {"path": error.path, "reason": error.reason}) from None

        async def receive() -> dict[str, Any]:
            return {"type": "http.request", "body": codec.encode_json(body)}

        return Request(request.scope, receive)

    def downgraded(self, response: Response, version: str) -> Response:
        if self.response_model is None or response.status_code >= 300:
            return response
        tree = json.loads(bytes(response.body))
        try:
            tree = convert(tree, VERSION, version, KEYS[self.response_model]).message
        except RefusedError as error:
            raise HTTPException(406, {"path": error.path, "reason": error.reason}) from None
        response.body = JSONResponse(tree).body
        response.headers["content-length"] = str(len(response.body))
        return response


users: dict[int, models.User] = {}
router = APIRouter(route_class=VersionedRoute)


@router.post("/users", status_code=201)
def create_user(user: models.User) -> models.User:
    users[user.id] = user
    return user


@router.get("/users/{user_id}")
def get_user(user_id: int) -> models.User:
    if user_id not in users:
        raise HTTPException(404, "There is no such user.")
    return users[user_id]


app = FastAPI()
app.include_router(router)

import sys

from .channel import connect
from .supervisor import models
from .task import run

REPORT = models.TaskHandlerDeclaration(
    task_id="report",
    binding=models.TaskHandlerDeclarationBinding.NAMED,
    params=[
        models.TaskHandlerParam(name="rows", value_schema={"type": "array"}),
        models.TaskHandlerParam(name="region", value_schema={"type": "string"}),
        models.TaskHandlerParam(name="limit", value_schema={"type": "integer"}),
    ],
)

with connect() as channel:
    match channel.receive(object):
        case models.StartupDetails() as details:
            run(channel, details)
        case models.TaskHandlerParseRequest(file=file):
            handlers = {"sales": [REPORT]}
            channel.tell(models.TaskHandlerParsingResult(fileloc=file, task_handlers=handlers))
        case other:
            sys.exit(f"cannot start from {type(other).__name__}")

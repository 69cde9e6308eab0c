"""Times one side's imports and first call, in a process that has done neither."""

import sys
from importlib import import_module
from time import process_time

from ..harness import NEWEST, OLDEST
from .timing import message

side, tree = sys.argv[1], message("small")
if side.endswith("converter"):
    # Either converter would run inside Airflow's supervisor, which has these already.
    model = import_module("airflow.sdk.execution_time.comms").StartupDetails.model_validate(tree)

start = process_time()
if side == "our converter":
    import_module("protocols.supervisor.convert").convert(tree, NEWEST, OLDEST)
elif side == "their converter":
    migrator = import_module("airflow.sdk.execution_time.schema").get_schema_version_migrator()
    migrator.downgrade(model, OLDEST)
else:
    module = "protocols.supervisor.models" if side == "our models" else "peer"
    import_module(module).StartupDetails.model_validate(tree)
print(process_time() - start)

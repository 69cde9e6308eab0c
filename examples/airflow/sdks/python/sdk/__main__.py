from .channel import connect
from .supervisor.models import StartupDetails
from .task import run

with connect() as channel:
    run(channel, channel.receive(StartupDetails))

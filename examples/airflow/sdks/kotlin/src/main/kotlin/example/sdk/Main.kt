package example.sdk

import example.sdk.supervisor.StartupDetails

fun main(args: Array<String>) = connect(args) { channel -> run(channel, channel.receive() as StartupDetails) }

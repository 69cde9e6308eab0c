package example.sdk

import example.sdk.supervisor.StartupDetails

/** This version has no argument bindings. */
fun bind(
    channel: Channel,
    details: StartupDetails,
): Map<String, Any?> = emptyMap()

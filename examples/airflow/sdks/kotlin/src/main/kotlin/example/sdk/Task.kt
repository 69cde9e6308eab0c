package example.sdk

import example.sdk.supervisor.ConnectionResult
import example.sdk.supervisor.ErrorType
import example.sdk.supervisor.GetConnection
import example.sdk.supervisor.GetVariable
import example.sdk.supervisor.SetXCom
import example.sdk.supervisor.StartupDetails
import example.sdk.supervisor.SucceedTask
import example.sdk.supervisor.VariableResult
import java.time.OffsetDateTime

/** One task, from its start to its success. On an exception the supervisor fails the task. */
fun run(
    channel: Channel,
    details: StartupDetails,
) {
    val ti = details.ti
    val result = report(channel, bind(channel, details))
    val xcom = SetXCom(key = "return_value", value = result, dagId = ti.dagId, runId = ti.runId, taskId = ti.taskId)
    channel.ask(xcom.withMapIndex(ti.mapIndexOrDefault))
    // The API rejects a success that lacks the two lists.
    channel.ask(SucceedTask(OffsetDateTime.now()).withTaskOutlets(emptyList()).withOutletEvents(emptyList()))
}

private fun report(
    channel: Channel,
    arguments: Map<String, Any?>,
): Map<String, Any?> {
    val warehouse = channel.ask(GetConnection("warehouse")) as ConnectionResult
    return mapOf(
        "arguments" to arguments,
        "host" to warehouse.host,
        "title" to (variable(channel, "title") ?: "Untitled"),
        "currency" to (variable(channel, "currency") ?: "EUR"),
    )
}

private fun variable(
    channel: Channel,
    key: String,
): String? =
    try {
        (channel.ask(GetVariable(key)) as VariableResult).value
    } catch (error: SupervisorException) {
        if (error.response.error == ErrorType.VARIABLE_NOT_FOUND) null else throw error
    }

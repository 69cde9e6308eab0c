package example.sdk

import example.sdk.supervisor.Converter
import example.sdk.supervisor.GetXCom
import example.sdk.supervisor.LiteralArgBinding
import example.sdk.supervisor.StartupDetails
import example.sdk.supervisor.TaskArgBinding
import example.sdk.supervisor.TaskInstance
import example.sdk.supervisor.XComArgBinding
import example.sdk.supervisor.XComResult

/**
 * The version whose bindings this code implements. The converter refuses one that means more, so
 * moving the pin cannot make a task run on the wrong value.
 */
private const val IMPLEMENTED = "2026-10-30"

/** A task's arguments by name. */
fun bind(
    channel: Channel,
    details: StartupDetails,
): Map<String, Any?> =
    details.tiContext.argBindings.orNull().orEmpty().associate { binding ->
        try {
            binding.name to value(channel, details.ti, binding)
        } catch (cause: Exception) {
            throw IllegalStateException("cannot honour the argument \"${binding.name}\": ${cause.message}", cause)
        }
    }

private fun value(
    channel: Channel,
    ti: TaskInstance,
    binding: TaskArgBinding,
): Any? {
    Converter.encode(TaskArgBinding, binding, IMPLEMENTED)
    if (binding is LiteralArgBinding) {
        rejectUnknown(binding.extraFields)
        return binding.value.orNull()
    }
    rejectUnknown((binding as XComArgBinding).extraFields)
    val request = GetXCom(key = "return_value", dagId = ti.dagId, runId = ti.runId, taskId = binding.taskId)
    return (channel.ask(request) as XComResult).value
}

private fun rejectUnknown(fields: Map<String, Any?>) = check(fields.isEmpty()) { "unknown fields ${fields.keys}" }

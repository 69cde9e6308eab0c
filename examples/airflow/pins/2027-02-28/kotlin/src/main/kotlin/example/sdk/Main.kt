package example.sdk

import example.sdk.supervisor.StartupDetails
import example.sdk.supervisor.TaskHandlerDeclaration
import example.sdk.supervisor.TaskHandlerDeclarationBinding
import example.sdk.supervisor.TaskHandlerParam
import example.sdk.supervisor.TaskHandlerParseRequest
import example.sdk.supervisor.TaskHandlerParsingResult

private val REPORT =
    TaskHandlerDeclaration(
        taskId = "report",
        binding = TaskHandlerDeclarationBinding.NAMED,
        params =
            listOf(
                TaskHandlerParam("rows").withValueSchema(mapOf("type" to "array")),
                TaskHandlerParam("region").withValueSchema(mapOf("type" to "string")),
                TaskHandlerParam("limit").withValueSchema(mapOf("type" to "integer")),
            ),
    )

fun main(args: Array<String>) =
    connect(args) { channel ->
        when (val message = channel.receive()) {
            is StartupDetails -> run(channel, message)
            is TaskHandlerParseRequest -> channel.ask(TaskHandlerParsingResult(message.file, mapOf("sales" to listOf(REPORT))))
            else -> error("cannot start from ${message?.javaClass?.simpleName}")
        }
    }

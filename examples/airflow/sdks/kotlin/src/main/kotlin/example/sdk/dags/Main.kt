package example.sdk.dags

import example.sdk.dag.DagRoot
import example.sdk.dag.Operator
import example.sdk.dag.runtime.FieldInfo
import example.sdk.dag.runtime.JsonTree

/** Works on serialized Dags. Reads and prints JSON. */
fun main(args: Array<String>) {
    val answer =
        when (args.firstOrNull()) {
            "build" -> sales(args[1])
            "copy" -> read().run { copy(dag = dag.copy(tasks = operators().map(::item))) }
            "resolve" -> read().run { operators().map { Operator.resolve(it, clientDefaults?.tasks.orEmpty()) } }
            "fields" -> Operator.FIELDS.map(::describe)
            else -> error("usage: dags build FOLDER | copy | resolve | fields")
        }
    System.out.writeBytes("${JsonTree.write(answer)}\n".toByteArray())
}

private fun read() = DagRoot.fromJson(System.`in`.readBytes())

/** The schema does not link a Dag's tasks to `operator`, so each is decoded again. */
private fun DagRoot.operators() = dag.tasks.map { Operator.fromTree(it.`var`.toTree()) }

private fun describe(row: FieldInfo) =
    mapOf("key" to row.key, "name" to row.name, "type" to row.type, "required" to row.required) +
        if (row.default.isSet) mapOf("default" to row.default.orNull()) else emptyMap()

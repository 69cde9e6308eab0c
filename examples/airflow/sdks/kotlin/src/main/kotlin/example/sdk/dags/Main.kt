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
            "copy" -> read()
            "resolve" -> read().run { dag.tasks.map { resolve(it.`var`, clientDefaults?.tasks.orEmpty()) } }
            "fields" -> Operator.FIELDS.map(::describe)
            else -> error("usage: dags build FOLDER | copy | resolve | fields")
        }
    System.out.writeBytes("${JsonTree.write(answer)}\n".toByteArray())
}

private fun read() = DagRoot.fromJson(System.`in`.readBytes())

/** A mapped task has its own settings in `partial_kwargs`, some of them wrapped with a type. */
private fun resolve(
    task: Operator,
    site: Map<String, Any?>,
): Operator {
    val own = task.partialKwargs.orEmpty().mapValues { (_, value) -> (value as? Map<*, *>)?.get("__var") ?: value }
    return Operator.resolve(task, site + own)
}

private fun describe(row: FieldInfo) =
    mapOf("key" to row.key, "name" to row.name, "type" to row.type, "required" to row.required) +
        if (row.default.isSet) mapOf("default" to row.default.orNull()) else emptyMap()

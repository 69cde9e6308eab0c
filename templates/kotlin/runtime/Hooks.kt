package runtime

typealias Hook = (fields: Map<String, Any?>, lose: (String) -> Unit, refuse: (String) -> Nothing) -> Map<String, Any?>

/** One call of hand-written code, which can neither alter a message nor leak it. */
internal class HookCall(
    hook: Hook,
    given: Map<String, Any?>,
) {
    val lost = LinkedHashSet<String>()

    /** Its own, if it refused. */
    var reason: String? = null
        private set

    /** Null if it failed. What it threw may quote a value, so that goes no further. */
    val fields: Map<String, Any?>? = runCatching { copied(hook(copied(given), { lost += it }, ::refuse)) }.getOrNull()

    private fun refuse(reason: String): Nothing {
        this.reason = this.reason ?: reason
        error("refused")
    }

    private fun copied(fields: Map<String, Any?>): Map<String, Any?> = fields.mapValues { whole(treeOf(it.value)) }

    /** The same tree with `3` for `3.0`. */
    private fun whole(tree: Any?): Any? =
        when (tree) {
            is Double -> if (tree % 1.0 == 0.0 && Math.abs(tree) < SAFE_INTEGER) tree.toLong() else tree
            is Map<*, *> -> tree.mapValues { whole(it.value) }
            is List<*> -> tree.map(::whole)
            else -> tree
        }
}

package runtime

/** Equal for values that JSON Schema calls equal, such as `3` and `3.0`. */
internal fun comparable(
    tree: Any?,
    walk: Walk,
): Any? =
    when (tree) {
        null, is String, is Long, is Boolean -> tree
        is Number -> numberOf(tree)?.let { if (kindOf(it) == JsonKind.INTEGER) longOf(it) ?: wholeNumber(it) else it } ?: tree
        is Map<*, *> -> walk.inside { tree.mapValues { comparable(it.value, walk) } }
        is List<*> -> walk.inside { tree.map { comparable(it, walk) } }
        else -> textOf(tree) ?: tree
    }

private fun wholeNumber(number: Number) = numberOf(exactDecimal(number).toBigInteger())

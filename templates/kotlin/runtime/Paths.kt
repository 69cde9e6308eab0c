package runtime

import java.math.BigDecimal

/** Compares, merges and moves the parts of trees. Nothing here changes its input. */
internal object Paths {
    val ABSENT = Any()
    val CONFLICT = Any()

    fun fieldOf(
        value: Any?,
        key: Any?,
    ): Any? = if (value is Map<*, *>) value[key] ?: if (value.containsKey(key)) null else ABSENT else ABSENT

    fun valueAt(
        value: Any?,
        keys: List<String>,
    ): Any? = keys.fold(value, ::fieldOf)

    /** JSON's equality. Parts that both share are not looked into, and no decimal is rounded. */
    fun same(
        a: Any?,
        b: Any?,
    ): Boolean =
        when {
            a === b -> true
            a is Map<*, *> -> b is Map<*, *> && a.size == b.size && a.all { same(it.value, fieldOf(b, it.key)) }
            a is List<*> -> b is List<*> && a.size == b.size && a.indices.all { same(a[it], b[it]) }
            a is BigDecimal -> numberOf(b)?.let { a.compareTo(b as? BigDecimal ?: shortestDecimal(it)) == 0 } ?: false
            b is BigDecimal -> same(b, a)
            else -> b !is Map<*, *> && b !is List<*> && comparable(a, Walk()) == comparable(b, Walk())
        }

    /** [base] with the edits of both, or [CONFLICT]. */
    fun merged(
        base: Any?,
        a: Any?,
        b: Any?,
    ): Any? {
        if (same(b, base) || same(a, b)) return a
        if (same(a, base)) return b
        if (base is Map<*, *> && a is Map<*, *> && b is Map<*, *>) {
            val fields = (a.keys + b.keys + base.keys).associateWith { merged(fieldOf(base, it), fieldOf(a, it), fieldOf(b, it)) }
            return if (fields.values.any { it === CONFLICT }) CONFLICT else fields.filterValues { it !== ABSENT }
        }
        if (base !is List<*> || a !is List<*> || b !is List<*>) return CONFLICT
        if (a.size != base.size || b.size != base.size) return CONFLICT
        val items = base.indices.map { merged(base[it], a[it], b[it]) }
        return if (items.any { it === CONFLICT }) CONFLICT else items
    }

    /** A copy without the value at [keys], which is there. Past the first [keep] keys, an object that this empties goes too. */
    fun pruned(
        holder: Any?,
        keys: List<String>,
        keep: Int,
    ): Map<*, *> {
        val key = keys.first()
        val fields = holder as Map<*, *>
        if (keys.size == 1) return fields - key
        val inner = pruned(fields[key], keys.drop(1), keep - 1)
        return if (keep <= 0 && inner.isEmpty()) fields - key else fields + (key to inner)
    }

    /** A copy with a value at [keys], or [CONFLICT] if that place is taken. */
    fun grafted(
        holder: Any?,
        keys: List<String>,
        starts: List<Any?>,
        moved: Any?,
    ): Any {
        val key = keys.first()
        if (holder !is Map<*, *>) return CONFLICT
        if (keys.size == 1) return if (holder.containsKey(key)) CONFLICT else holder + (key to moved)
        val held = if (holder.containsKey(key)) holder[key] else treeOf(starts.firstOrNull() ?: emptyMap<String, Any?>())
        val inner = grafted(held, keys.drop(1), starts.drop(1), moved)
        return if (inner === CONFLICT) CONFLICT else holder + (key to inner)
    }
}

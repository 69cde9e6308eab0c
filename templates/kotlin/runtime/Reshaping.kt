package runtime

/** The operations that give a value another form. */
sealed class Reshaping(
    value: Any?,
    hop: Hop,
    losses: MutableList<Loss>,
) : Cursor(value, hop, losses) {
    /** Gives hand-written code some fields, and puts in those that it returns. */
    fun hook(
        name: String,
        hook: Hook?,
        takes: List<String>,
        gives: List<String>,
        check: TreeCheck,
        reason: String,
        vararg scopes: String,
    ) {
        val holder = value as? Map<*, *> ?: return
        if (hook == null) throw refusal("the hook $name has no Kotlin file", scopes)
        val call = HookCall(hook, takes.filter(::has).associateWith(::field))
        if (call.reason != null) throw refusal("the hook $name refuses: ${call.reason}", scopes)
        val fields = call.fields?.takeIf { gives.containsAll(it.keys) && accepts(check, it) }
        if (fields == null || !(takes + gives).containsAll(call.lost)) throw refusal(reason, scopes)
        for (key in call.lost) {
            val kind = if (key in gives) Loss.Kind.REPLACED else Loss.Kind.DROPPED
            lose(if (key in takes) kind else Loss.Kind.FILLED, key)
        }
        value = holder - takes.toSet() + fields
    }

    fun wrap() {
        value = listOf(value)
        draft = null
    }

    /** Takes the first item of a list. Each other one is a loss. */
    fun unwrap() {
        val items = value as? List<*> ?: return
        for (index in 1..<items.size) lose(Loss.Kind.DROPPED, index)
        if (items.isNotEmpty()) value = items.first()
    }

    /** The [names] are the fields for each key and, unless it joins it, each value. */
    fun toEntries(
        names: List<String>,
        reason: String,
        vararg scopes: String,
    ) {
        if (value !is Map<*, *>) return
        value =
            others(emptyList()).map { key ->
                val entry = if (names.size > 1) mapOf(names[1] to field(key)) else field(key)
                if (entry !is Map<*, *> || entry.containsKey(names[0])) throw refusal(reason, scopes, key)
                mapOf(names[0] to key) + entry
            }
    }

    fun fromEntries(
        names: List<String>,
        reason: String,
        vararg scopes: String,
    ) {
        val items = value as? List<*> ?: return
        val fields = LinkedHashMap<String, Any?>()
        for ((index, entry) in items.withIndex()) {
            val key = textOf(Paths.fieldOf(entry, names[0]))
            if (key == null || key in fields) throw refusal(reason, scopes, index)
            val rest = Paths.pruned(entry, names.take(1), 0)
            if (names.size > 1 && rest.keys != setOf(names[1])) throw refusal(reason, scopes, index)
            fields[key] = if (names.size > 1) rest[names[1]] else rest
        }
        value = fields
    }

    fun respellUuid() {
        value = Casts.lowerUuid(value) ?: value
    }

    fun respellDateTime() {
        value = Casts.inUtc(value) ?: value
    }

    fun toText(
        reason: String,
        vararg scopes: String,
    ): Unit = cast(Casts.toText(value), reason, scopes)

    fun toInteger(
        reason: String,
        vararg scopes: String,
    ): Unit = cast(Casts.toInteger(value), reason, scopes)

    fun toDateTime(
        perSecond: Long,
        reason: String,
        vararg scopes: String,
    ): Unit = cast(Casts.toDateTime(value, perSecond), reason, scopes)

    fun toEpoch(
        perSecond: Long,
        reason: String,
        vararg scopes: String,
    ): Unit = cast(Casts.toEpoch(value, perSecond), reason, scopes)

    fun scale(
        times: Long,
        over: Long,
        reason: String,
        vararg scopes: String,
    ): Unit = cast(Casts.scaled(value, times, over), reason, scopes)

    private fun cast(
        result: Any?,
        reason: String,
        scopes: Array<out String>,
    ) {
        value = result ?: throw refusal(reason, scopes)
    }

    internal fun others(known: List<String>): List<String> {
        val keys = (value as? Map<*, *>)?.keys.orEmpty().filterIsInstance<String>()
        return keys.filter { it !in known }.sortedWith(byCodePoint)
    }
}

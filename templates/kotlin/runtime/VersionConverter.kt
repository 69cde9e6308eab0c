package runtime

/** A type that exists from version [first] to [last], and the [tag] field and value that mark it as a message. */
class Lifetime(
    internal val key: String,
    internal val first: String,
    internal val last: String? = null,
    internal val tag: Pair<String, String>? = null,
)

/** One step between adjacent versions, in one direction. A type with no entry passes unchanged. */
class Hop(
    internal val from: String,
    internal val to: String,
    internal val entries: Map<String, Step> = emptyMap(),
    internal val renames: Map<String, String> = emptyMap(),
)

/** Converts trees between versions. It never changes its input, and the result shares what was not altered. */
abstract class VersionConverter(
    /** Oldest first. */
    val versions: List<String>,
) {
    private val lifetimes by lazy { types() }
    private val catalogues = versions.map { lazy { Catalogue(it) } }

    /** The hop that arrives at [version] from the one before it. */
    protected abstract fun upgradeTo(version: String): Hop?

    /** The hop that leaves [version] for the one before it. */
    protected abstract fun downgradeFrom(version: String): Hop?

    protected abstract fun types(): List<Lifetime>

    /** With no [type] the tag decides, or else the root, if that is a type. Throws [RefusedException] rather than lose a value. */
    @JvmOverloads
    fun convert(
        message: Any?,
        from: String,
        to: String,
        type: String? = null,
    ): Converted<Any?> {
        val hops = hops(from, to)
        var key = catalogues[indexOf(from)].value.keyOf(message, type)
        var value = message
        val losses = ArrayList<Loss>()
        val passed = ArrayList<String>()
        for (hop in hops) {
            val edit = Edit(value, hop.renames[key] ?: key, hop, passed, losses)
            withinStack { hop.entries[key]?.invoke(edit) }
            value = edit.value
            key = edit.type
            passed += hop.from
        }
        return Converted(value, key, losses)
    }

    /** A model as a tree of another version. */
    fun <T> encode(
        codec: DefinitionCodec<T>,
        model: T,
        to: String,
    ): Converted<Any?> = convert(codec.toTree(model), codec.version, to, codec.typeKey)

    /** A tree of another version as a model. */
    fun <T> decode(
        codec: DefinitionCodec<T>,
        message: Any?,
        from: String,
    ): Converted<T> {
        val key = codec.typeKey
        val (tree, type, losses) = convert(message, from, codec.version, key?.let { originOf(it, from, codec.version) })
        if (key != null && type != key) throw UnknownTypeException("type \"$key\" for this message", codec.version, listOf(type))
        return Converted(codec.fromTree(tree), type, losses)
    }

    /** The oldest version that the message reaches without a refusal. */
    @JvmOverloads
    fun oldestVersion(
        message: Any?,
        from: String = versions.last(),
        type: String? = null,
    ): String =
        try {
            convert(message, from, versions.first(), type)
            versions.first()
        } catch (refused: RefusedException) {
            refused.from
        }

    /** The type that becomes this one. If several do, only the tag can tell. */
    private fun originOf(
        key: String,
        from: String,
        to: String,
    ): String? {
        var keys = setOf(key)
        for ((back, forth) in hops(to, from).zip(hops(from, to).asReversed())) {
            keys = forth.renames.filterValues { it in keys }.keys + keys.map { back.renames[it] ?: it }
        }
        return keys.singleOrNull()
    }

    private fun indexOf(version: String): Int =
        versions.indexOf(version).takeIf { it >= 0 } ?: throw UnknownVersionException(version, versions)

    private fun hops(
        from: String,
        to: String,
    ): List<Hop> {
        val start = indexOf(from)
        val end = indexOf(to)
        return if (start <= end) {
            (start + 1..end).mapNotNull { upgradeTo(versions[it]) }
        } else {
            (start downTo end + 1).mapNotNull { downgradeFrom(versions[it]) }
        }
    }

    /** The types of one version. */
    private inner class Catalogue(
        private val version: String,
    ) {
        private val alive = lifetimes.filter { indexOf(version) in indexOf(it.first)..indexOf(it.last ?: versions.last()) }
        private val keys = alive.mapTo(LinkedHashSet()) { it.key }
        private val tag = alive.firstNotNullOfOrNull { it.tag?.first }
        private val byTag = alive.mapNotNull { it.tag?.second?.to(it.key) }.toMap()

        fun keyOf(
            message: Any?,
            type: String?,
        ): String {
            if (type != null) return type.takeIf { it in keys } ?: throw UnknownTypeException("type \"$type\"", version, keys.toList())
            val isTagged = tag != null && message is Map<*, *> && message.containsKey(tag)
            if (isTagged) return byTag[textOf(message[tag])] ?: throw UnknownTypeException("tag", version, byTag.keys.toList())
            if ("#" in keys) return "#"
            throw UnknownTypeException("type (the message has no tag, and no type was given)", version, keys.toList())
        }
    }
}

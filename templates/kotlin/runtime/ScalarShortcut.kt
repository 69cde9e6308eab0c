package runtime

/** A regular expression that may match anywhere in a text. */
interface TextPattern {
    fun isFoundIn(text: String): Boolean
}

/**
 * Scalars that are sure to be valid, and to be the same in a model as on the wire. Most are, and each would otherwise take several
 * virtual calls. It never refuses: any other value goes to its codec and its checks.
 */
internal data class ScalarShortcut(
    /** String, Long, Double or Boolean, or null while only the bounds are known. */
    private val type: Class<*>? = null,
    private val least: Double = -SAFE_INTEGER + 1,
    private val most: Double = SAFE_INTEGER - 1,
    private val shortest: Int = 0,
    private val longest: Int = Int.MAX_VALUE,
    private val pattern: TextPattern? = null,
) {
    fun takes(value: Any?): Boolean =
        when {
            value == null || value.javaClass != type -> false
            value is String -> value.length in shortest..longest && !value.hasSurrogate() && pattern?.isFoundIn(value) != false
            value is Long -> value.toDouble() in least..most
            value is Double -> value in least..most
            else -> true
        }

    /** What both take, unless that needs two patterns. */
    infix fun and(other: ScalarShortcut?): ScalarShortcut? {
        if (other == null || (pattern != null && other.pattern != null)) return null
        return ScalarShortcut(
            type ?: other.type,
            maxOf(least, other.least),
            minOf(most, other.most),
            maxOf(shortest, other.shortest),
            minOf(longest, other.longest),
            pattern ?: other.pattern,
        )
    }
}

/** A check that does not look at the parts of an object or an array. All that its [shortcut] takes passes it. */
internal abstract class ShallowCheck(
    val shortcut: ScalarShortcut?,
) : TreeCheck

/** Reads a field, an item or an entry. */
@Suppress("UNCHECKED_CAST")
internal fun <T> TreeCodec<T>.readPart(input: WireInput): T {
    val codec = if (this is LazyCodec) actual() else this
    return if (codec.shortcut?.takes(input.value) == true) input.value as T else codec.read(input)
}

/** Writes a field, an item or an entry. */
internal fun <T> TreeCodec<T>.writePart(
    value: T,
    output: WireOutput<*>,
) {
    val codec = if (this is LazyCodec) actual() else this
    when {
        codec.shortcut?.takes(value) != true -> codec.write(value, output)
        value is String -> output.string(value)
        value is Long -> output.long(value)
        value is Double -> output.double(value)
        else -> output.boolean(value as Boolean)
    }
}

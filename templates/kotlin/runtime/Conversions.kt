package runtime

/** A converted [value], its [type]'s key in the target version, and what was lost on the way. */
data class Converted<out T>(
    val value: T,
    val type: String,
    val losses: List<Loss>,
)

/** What a rule discarded or made up in the step [from] one version [to] the next. */
data class Loss(
    /** A JSON pointer into the message as it entered the step. */
    val pointer: String,
    val from: String,
    val to: String,
    val kind: Kind,
) {
    enum class Kind { DROPPED, REPLACED, FILLED }
}

/** The step [from] one version [to] the next cannot carry the value at [pointer]. */
class RefusedException internal constructor(
    val pointer: String,
    val from: String,
    val to: String,
    val reason: String,
    /** The nearest `orDrop` around it with one of these drops its value instead. */
    internal val scopes: Array<out String>,
) : RuntimeException("cannot convert ${pointer.ifEmpty { "the message" }} from $from to $to: $reason")

class UnknownVersionException internal constructor(
    val version: String,
    val known: List<String>,
) : IllegalArgumentException("unknown version \"$version\"; the known versions are ${known.joinToString()}")

/** The version has no such type, or no message with that tag. */
class UnknownTypeException internal constructor(
    what: String,
    val version: String,
    val known: List<String>,
) : IllegalArgumentException("unknown $what in version $version; the known ones are ${known.joinToString()}")

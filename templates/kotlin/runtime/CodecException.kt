package runtime

/** A value that cannot be decoded or encoded. It never quotes the value, which may be a secret. */
class CodecException internal constructor(
    val kind: Kind,
    val reason: String,
    /** False for a fault of the whole message, which has no pointer and ends the search for a lesser one. */
    internal val isLocal: Boolean = true,
) : IllegalArgumentException() {
    enum class Kind {
        /** The schema does not accept the value. */
        INVALID,

        /** The value may be valid, but its type cannot hold it. */
        RANGE,
    }

    /** Where the fault is, as a JSON pointer. */
    var pointer: String = ""
        private set

    override val message: String get() = if (pointer.isEmpty()) reason else "$pointer: $reason"

    internal fun under(step: Any): CodecException = apply { if (isLocal) pointer = pointerTo(step) + pointer }
}

internal fun invalid(reason: String) = CodecException(CodecException.Kind.INVALID, reason)

internal fun outOfRange(reason: String) = CodecException(CodecException.Kind.RANGE, reason)

internal fun tooDeep() = CodecException(CodecException.Kind.RANGE, "is nested more than $MAX_DEPTH deep", isLocal = false)

/** Long chains of references and unions take many frames for each level of a message. */
internal inline fun <T> withinStack(block: () -> T): T =
    try {
        block()
    } catch (_: StackOverflowError) {
        throw outOfRange("is nested too deeply for this thread's stack")
    }

internal fun pointerTo(step: Any): String = "/" + step.toString().replace("~", "~0").replace("/", "~1")

/** Runs [block] on the value at a key or index. Pointers are built only when something fails. */
internal inline fun <T> at(
    step: Any,
    block: () -> T,
): T =
    try {
        block()
    } catch (error: CodecException) {
        throw error.under(step)
    }

package runtime

import java.util.concurrent.ConcurrentHashMap
import java.util.concurrent.ExecutionException
import java.util.concurrent.FutureTask

/** A schema's pattern, respelled for `java.util.regex`. */
private class JavaPattern(
    source: String,
) : TextPattern {
    private val regex = Regex(source)

    override fun isFoundIn(text: String): Boolean =
        try {
            regex.containsMatchIn(text)
        } catch (_: StackOverflowError) {
            searchOnLargeStack(text)
        }

    /** The JDK recurses for each repeat of a group, so a few thousand characters fill an ordinary stack. */
    private fun searchOnLargeStack(text: String): Boolean {
        val search = FutureTask { regex.containsMatchIn(text) }
        Thread(null, search, "pattern search", STACK_BYTES).apply { isDaemon = true }.start()
        return try {
            search.get()
        } catch (error: ExecutionException) {
            throw if (error.cause is StackOverflowError) outOfRange("is too long to match against its pattern") else error
        }
    }

    override fun toString(): String = regex.pattern
}

private const val STACK_BYTES = 512L shl 20
private val compiled = ConcurrentHashMap<String, TextPattern>()

fun regex(source: String): TextPattern = compiled[source] ?: compiled.computeIfAbsent(source, ::JavaPattern)

fun pattern(regex: TextPattern): TreeCheck = holds({ "must match $regex" }) { tree, _ -> textOf(tree)?.let(regex::isFoundIn) ?: true }

fun patternProps(
    regex: TextPattern,
    check: TreeCheck,
): TreeCheck = onEntries { key, value, walk -> if (regex.isFoundIn(key)) check.fault(value, walk) else null }

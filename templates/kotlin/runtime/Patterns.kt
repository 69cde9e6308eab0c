package runtime

import java.util.concurrent.ConcurrentHashMap
import java.util.concurrent.ExecutionException
import java.util.concurrent.FutureTask

/** A schema's pattern, respelled for `java.util.regex`. */
private class JavaPattern(
    source: String,
) : TextPattern {
    private val regex = Regex(source)
    private val shortcut = Runs.of(source)

    override fun isFoundIn(text: String): Boolean =
        try {
            shortcut?.match(text) == true || regex.containsMatchIn(text)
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

/**
 * Most patterns are a row of character classes with counts, such as `^[A-Z]{3}-[0-9]+\z`. One greedy pass over ASCII finds
 * most of their matches several times sooner than the JDK. Where it finds none, that proves nothing.
 */
private class Runs(
    private val runs: Array<Run>,
    private val mustEnd: Boolean,
) {
    class Run(
        val takes: BooleanArray,
        val least: Int,
        val most: Int,
    )

    fun match(text: String): Boolean {
        var at = 0
        for (run in runs) {
            val start = at
            while (at < text.length && at - start < run.most && text[at].code < run.takes.size && run.takes[text[at].code]) at++
            if (at - start < run.least) return false
        }
        return at == text.length || !mustEnd
    }

    companion object {
        private val RUN = Regex("""(\[(?:\\.|[^\[\]\\])++]|\\[dw\W]|[\w :/@,=-])([*+?]|\{\d{1,6}(?:,\d{0,6})?})?""")

        fun of(source: String): Runs? {
            val body = source.removePrefix("^").removeSuffix("\\z")
            val found = RUN.findAll(body).toList()
            if (found.sumOf { it.value.length } != body.length) return null
            return Runs(found.map { run(it.groupValues[1], it.groupValues[2]) }.toTypedArray(), source.endsWith("\\z"))
        }

        private fun run(
            atom: String,
            quantifier: String,
        ): Run {
            val one = Regex(atom)
            val counts = mapOf("" to "1", "*" to "0,", "+" to "1,", "?" to "0,1")[quantifier] ?: quantifier.trim('{', '}')
            val most = counts.substringAfter(',').toIntOrNull() ?: Int.MAX_VALUE
            return Run(BooleanArray(128) { one.matches(it.toChar().toString()) }, counts.substringBefore(',').toInt(), most)
        }
    }
}

private const val STACK_BYTES = 512L shl 20
private val compiled = ConcurrentHashMap<String, TextPattern>()

fun regex(source: String): TextPattern = compiled[source] ?: compiled.computeIfAbsent(source, ::JavaPattern)

fun pattern(regex: TextPattern): TreeCheck =
    holdsItself({ "must match $regex" }, ScalarShortcut(pattern = regex)) { textOf(it)?.let(regex::isFoundIn) ?: true }

fun patternProps(
    regex: TextPattern,
    check: TreeCheck,
): TreeCheck = onEntries { key, value, walk -> if (regex.isFoundIn(key)) check.faultIn(value, walk) else null }

package runtime

import com.fasterxml.jackson.core.io.JsonStringEncoder
import com.fasterxml.jackson.core.io.NumberOutput
import java.lang.ref.SoftReference
import java.math.BigDecimal
import java.math.BigInteger
import java.nio.ByteBuffer

/**
 * Joins Jackson's spellings of numbers and escapes. Its generator also tracks where it is, which codecs make needless.
 * Every value is followed by a comma, and the last one gives way to a closing bracket.
 */
internal class JsonOutput<R>(
    private val finish: (bytes: ByteArray, size: Int) -> R,
) : WireOutput<R>() {
    // Taken and not shared, since a getter of a user's object may write JSON too.
    private val spare = spares.get()?.get() ?: Spare().also { spares.set(SoftReference(it)) }
    private var bytes = spare.bytes?.also { spare.bytes = null } ?: ByteArray(FIRST_SIZE)
    private var size = 0

    /** What came before [bytes]. Growing one array would need three times a large message's size. */
    private var full: ArrayList<ByteArray>? = null

    private class Spare {
        var bytes: ByteArray? = null
    }

    override fun result(): R {
        if (bytes.size <= CHUNK) spare.bytes = bytes
        val chunks = full ?: return finish(bytes, size - 1)
        val whole = ByteBuffer.allocate(Math.toIntExact(chunks.sumOf { it.size.toLong() } + size - 1))
        chunks.forEach(whole::put)
        chunks.clear()
        return finish(whole.put(bytes, 0, size - 1).array(), whole.capacity())
    }

    override fun nil() = append(NULL)

    override fun boolean(value: Boolean) = append(if (value) TRUE else FALSE)

    override fun long(value: Long) {
        reserve(LONGEST_LONG)
        size = NumberOutput.outputLong(value, bytes, size)
        append(',')
    }

    override fun unsigned(value: BigInteger) = number(value.toString())

    override fun double(value: Double) = number(NumberOutput.toString(value, true))

    override fun decimal(value: BigDecimal) = number(value.toString())

    override fun string(value: String) = quoted(value, ',')

    override fun string(value: KnownText) = append(value.jsonValue)

    override fun key(key: String) = quoted(key, ':')

    override fun key(key: KnownText) = append(key.jsonKey)

    override fun startObject(size: Int) = open('{')

    override fun startArray(size: Int) = open('[')

    override fun end(what: Unread) {
        reserve(0)
        if (bytes[size - 1] == ','.code.toByte()) size--
        append(if (what == Unread.OBJECT) '}' else ']')
        append(',')
    }

    private fun open(bracket: Char) {
        reserve(0)
        append(bracket)
    }

    private fun number(text: String) {
        appendPlain(text, 0)
        append(',')
    }

    private fun quoted(
        text: String,
        after: Char,
    ) {
        append('"')
        var at = appendPlain(text, 0)
        while (at < text.length) at = appendPlain(text, appendSpecial(text, at))
        append('"')
        append(after)
    }

    /** Copies ASCII that needs no escape, and returns where that ends. */
    private fun appendPlain(
        text: String,
        start: Int,
    ): Int {
        reserve(text.length - start)
        val target = bytes
        val shift = size - start
        var at = start
        while (at < text.length) {
            val code = text[at].code
            if (code >= ASCII || !IS_PLAIN[code]) break
            target[shift + at++] = code.toByte()
        }
        size = shift + at
        return at
    }

    /** Writes one escape or a run of other characters than ASCII, and returns where that ends. */
    private fun appendSpecial(
        text: String,
        start: Int,
    ): Int {
        var end = start
        while (end < text.length && text[end].code >= ASCII) end++
        append(if (end == start) ESCAPES[text[end++].code] else unicode(text.substring(start, end)).toByteArray())
        return end
    }

    /** Needs no room of its own: see [reserve]. */
    private fun append(char: Char) {
        bytes[size++] = char.code.toByte()
    }

    private fun append(more: ByteArray) {
        reserve(more.size)
        System.arraycopy(more, 0, bytes, size, more.size)
        size += more.size
    }

    /** Makes room for [count] bytes, and for the punctuation that may follow before the next call. */
    private fun reserve(count: Int) {
        if (count > bytes.size - size - PUNCTUATION) grow(count)
    }

    private fun grow(count: Int) {
        if (size >= CHUNK / 2) {
            // The last byte stays, since it may be a comma that has to go.
            full = (full ?: ArrayList()).also { it.add(bytes.copyOf(size - 1)) }
            bytes[0] = bytes[size - 1]
            size = 1
        }
        val needed = Math.addExact(size + PUNCTUATION, count)
        if (needed > bytes.size) bytes = bytes.copyOf(maxOf(needed, minOf(bytes.size, CHUNK / 2) * 2))
    }

    companion object {
        private const val ASCII = 128
        private const val LONGEST_LONG = 20
        private const val PUNCTUATION = 4
        private const val FIRST_SIZE = 512
        private const val CHUNK = 400_000
        private val NULL = "null,".toByteArray()
        private val TRUE = "true,".toByteArray()
        private val FALSE = "false,".toByteArray()
        private val ESCAPES = Array(ASCII) { JsonStringEncoder.getInstance().quoteAsUTF8(it.toChar().toString()) }
        private val IS_PLAIN = BooleanArray(ASCII) { ESCAPES[it].size == 1 }
        private val spares = ThreadLocal<SoftReference<Spare>>()

        fun text() = JsonOutput { bytes, size -> String(bytes, 0, size) }

        fun utf8() = JsonOutput { bytes, size -> if (size == bytes.size) bytes else bytes.copyOf(size) }
    }
}

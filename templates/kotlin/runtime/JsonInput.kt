package runtime

import com.fasterxml.jackson.core.JsonFactory
import com.fasterxml.jackson.core.JsonFactoryBuilder
import com.fasterxml.jackson.core.JsonParser
import com.fasterxml.jackson.core.JsonToken
import com.fasterxml.jackson.core.JsonTokenId
import com.fasterxml.jackson.core.StreamReadConstraints
import com.fasterxml.jackson.core.StreamReadFeature
import java.lang.invoke.MethodHandles
import java.math.BigDecimal
import java.nio.ByteOrder
import java.util.Arrays

internal const val MAX_DIGITS = 1000

/** A double gives back any decimal of this many digits. */
internal const val SURE_DIGITS = 15

internal class JsonInput(
    private val parser: JsonParser,
) : WireInput(Walk(isTyped = true)) {
    /** Reads a document that holds one value and nothing more. */
    inline fun <T> whole(read: (WireInput) -> T): T =
        parser.use {
            moveTo(parser.nextToken())
            read(this).also { if (parser.nextToken() != null) throw invalid("is not JSON: more follows the value") }
        }

    /** Each branch assigns, since Kotlin would cast the value of the whole `when` to an interface. */
    fun moveTo(token: JsonToken?) {
        when (token?.id()) {
            JsonTokenId.ID_STRING -> value = parser.text
            JsonTokenId.ID_START_OBJECT -> value = Unread.OBJECT
            JsonTokenId.ID_START_ARRAY -> value = Unread.ARRAY
            JsonTokenId.ID_NUMBER_INT -> value = integer()
            JsonTokenId.ID_NUMBER_FLOAT -> value = double()
            JsonTokenId.ID_TRUE -> value = true
            JsonTokenId.ID_FALSE -> value = false
            JsonTokenId.ID_NULL -> value = null
            JsonTokenId.ID_EMBEDDED_OBJECT -> value = parser.embeddedObject
            else -> throw invalid("is not JSON: it has no value")
        }
    }

    private fun integer(): Number = if (parser.numberType == JsonParser.NumberType.BIG_INTEGER) parser.bigIntegerValue else parser.longValue

    /** Infinity would be no number at all, and the number's own exponent could make arithmetic endless. */
    private fun double(): Number {
        val double = parser.doubleValue
        return if (double.isInfinite()) BigDecimal(if (double > 0) "1e309" else "-1e309") else double
    }

    override fun raw(): Any? {
        val double = value as? Double ?: return value
        if (double.isNaN() || (parser.textLength <= SURE_DIGITS && Math.abs(double) >= java.lang.Double.MIN_NORMAL)) return double
        val decimal = decimal()
        if (shortestDecimal(double).compareTo(decimal) == 0) return double
        // With a scale of zero, it would pass for a number that was spelled as an integer.
        return if (decimal.scale() == 0) decimal.setScale(1) else decimal
    }

    override fun fraction(): Any? = if (value is Double) decimal() else value

    private fun decimal(): BigDecimal = parser.text.toBigDecimalOrNull() ?: throw outOfRange("has too large an exponent")

    override fun start(fields: FieldTable?) {}

    override fun nextKey(expected: KnownText?): String? {
        val key =
            when {
                expected == null -> parser.nextFieldName()
                parser.nextFieldName(expected.json) -> expected.text
                parser.currentToken() == JsonToken.FIELD_NAME -> parser.currentName()
                else -> null
            } ?: return null
        val token = parser.nextToken()
        val usual = if (token == JsonToken.VALUE_STRING && key === expected?.text) expected.usualValues else null
        if (usual == null) moveTo(token) else value = textAmong(usual)
        return key
    }

    private fun textAmong(usual: Array<KnownText>): String {
        val chars = parser.textCharacters
        val start = parser.textOffset
        val length = parser.textLength
        val found = usual.find { it.chars.size == length && Arrays.equals(chars, start, start + length, it.chars, 0, length) }
        return found?.text ?: parser.text
    }

    override fun nextItem(): Boolean {
        val token = parser.nextToken()
        if (token != JsonToken.END_ARRAY) moveTo(token)
        return token != JsonToken.END_ARRAY
    }

    companion object {
        private val limits =
            StreamReadConstraints
                .builder()
                .maxNumberLength(MAX_DIGITS)
                .maxStringLength(Int.MAX_VALUE)
                .maxNameLength(Int.MAX_VALUE)
                .build()
        private val factory =
            JsonFactoryBuilder()
                .streamReadConstraints(limits)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                .build()

        fun of(text: String) = JsonInput(factory.createParser(text))

        fun of(utf8: ByteArray) = if (hasOnlyShortestForms(utf8)) JsonInput(factory.createParser(utf8)) else throw invalid("is not UTF-8")
    }
}

private val WORDS = MethodHandles.byteArrayViewVarHandle(LongArray::class.java, ByteOrder.nativeOrder())
private const val BLOCK = 32
private const val HIGH_BITS = 0x7F7F7F7F7F7F7F7F.inv()

/** Jackson checks the shape of each UTF-8 sequence, but takes overlong ones, surrogates and code points past the last. */
private fun hasOnlyShortestForms(utf8: ByteArray): Boolean {
    val blocks = utf8.size / BLOCK
    for (block in 0..<blocks) {
        val start = block * BLOCK
        val bits = wordAt(utf8, start) or wordAt(utf8, start + 8) or wordAt(utf8, start + 16) or wordAt(utf8, start + 24)
        if (bits and HIGH_BITS != 0L && hasBadLead(utf8, start, start + BLOCK)) return false
    }
    return !hasBadLead(utf8, blocks * BLOCK, utf8.size)
}

private fun wordAt(
    utf8: ByteArray,
    start: Int,
): Long = WORDS.get(utf8, start) as Long

private fun hasBadLead(
    utf8: ByteArray,
    start: Int,
    end: Int,
): Boolean {
    for (at in start..<minOf(end, utf8.size - 1)) {
        if (utf8[at] >= 0) continue
        when (utf8[at].toUByte().toInt() * 0x100 + utf8[at + 1].toUByte().toInt()) {
            in 0xC000..0xC1FF, in 0xE000..0xE09F, in 0xEDA0..0xEDFF, in 0xF000..0xF08F, in 0xF490..0xFFFF -> return true
        }
    }
    return false
}

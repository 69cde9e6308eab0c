package runtime

import org.msgpack.core.ExtensionTypeHeader
import org.msgpack.core.MessageFormat
import org.msgpack.core.MessagePack
import org.msgpack.core.MessagePackException
import org.msgpack.value.ValueType
import java.math.BigDecimal
import java.math.BigInteger
import java.nio.ByteBuffer
import java.time.DateTimeException
import java.time.Instant
import java.util.Arrays

/** MessagePack to and from plain trees. Timestamps are read as instants. */
object MessagePackTree {
    @JvmStatic
    fun parse(bytes: ByteArray): Any? = MessagePackInput(bytes).whole { it.readTree() }

    /** Takes trees, models and your own objects, also inside one another, as in a frame `listOf(id, message)`. */
    @JvmStatic
    fun write(tree: Any?): ByteArray = MessagePackOutput().write(Codecs.JSON, tree)
}

fun <T> TreeCodec<T>.fromMessagePack(bytes: ByteArray): T =
    streamed({ MessagePackInput(bytes).whole(::read) }) { MessagePackTree.parse(bytes) }

fun <T> DefinitionCodec<T>.toMessagePack(value: T): ByteArray = MessagePackOutput().write(this, value)

fun WireModel.toMessagePack(): ByteArray = MessagePackTree.write(this)

private fun broken() = invalid("is not MessagePack")

/** The library's own `unpackValue` has no depth limit, and allocates whatever size a header claims. */
internal class MessagePackInput(
    private val bytes: ByteArray,
) : WireInput(Walk(isTyped = true)) {
    private val unpacker = MessagePack.newDefaultUnpacker(bytes)

    /** How many entries or items are left in the innermost map or array, and in those around it. */
    private var left = 0
    private var outer = IntArray(8)
    private var level = 0

    fun <T> whole(read: (WireInput) -> T): T =
        try {
            advance()
            read(this).also { if (unpacker.hasNext()) throw broken() }
        } catch (_: MessagePackException) {
            throw broken()
        } catch (_: CharacterCodingException) {
            throw invalid("has text that is not UTF-8")
        } catch (_: DateTimeException) {
            throw outOfRange("has a timestamp that no instant holds")
        } catch (_: ArithmeticException) {
            throw outOfRange("has a timestamp that no instant holds")
        }

    override fun start(fields: FieldTable?) {
        if (level == outer.size) outer = outer.copyOf(level * 2)
        outer[level++] = left
        left = if (value === Unread.OBJECT) unpacker.unpackMapHeader() else unpacker.unpackArrayHeader()
    }

    override fun nextKey(expected: KnownText?): String? {
        if (!hasNext()) return null
        return (if (unpacker.nextFormat.valueType == ValueType.STRING) text(expected) else keyOf(null)).also { advance() }
    }

    override fun nextItem(): Boolean = hasNext().also { if (it) advance() }

    /** A key that is not a string stays in the map as null, for a decoder to report at the right pointer. */
    override fun readEntries(entries: MutableMap<String?, Any?>) {
        while (nextItem()) {
            val key = readTree() as? String
            advance()
            entries[key] = readTree()
        }
    }

    private fun hasNext(): Boolean {
        if (left-- > 0) return true
        left = outer[--level]
        return false
    }

    /** Each branch assigns, for the reason that [JsonInput.moveTo] gives. */
    private fun advance() {
        val format = unpacker.nextFormat
        when (format.valueType) {
            ValueType.STRING -> value = text(null)
            ValueType.INTEGER -> value = integer(format)
            ValueType.FLOAT -> value = unpacker.unpackDouble()
            ValueType.BOOLEAN -> value = unpacker.unpackBoolean()
            ValueType.ARRAY -> value = Unread.ARRAY
            ValueType.MAP -> value = Unread.OBJECT
            ValueType.BINARY -> value = payload(unpacker.unpackBinaryHeader())
            ValueType.EXTENSION -> value = extension(unpacker.unpackExtensionTypeHeader())
            else -> value = null.also { unpacker.unpackNil() }
        }
    }

    private fun integer(format: MessageFormat): Number? =
        if (format == MessageFormat.UINT64) numberOf(unpacker.unpackBigInteger()) else unpacker.unpackLong()

    private fun extension(header: ExtensionTypeHeader): Any = if (header.isTimestampType) timestamp(header) else payload(header.length)

    private fun text(expected: KnownText?): String {
        val length = unpacker.unpackRawStringHeader()
        val start = unpacker.totalReadBytes.toInt()
        if (length > bytes.size - start) throw broken()
        unpacker.readPayloadAsReference(length)
        if (expected != null && Arrays.equals(bytes, start, start + length, expected.utf8, 0, expected.utf8.size)) return expected.text
        // The lenient decoder is much the quicker, and leaves a mark wherever the strict one could object.
        val text = String(bytes, start, length)
        return if ('\uFFFD' in text) bytes.decodeToString(start, start + length, throwOnInvalidSequence = true) else text
    }

    private fun payload(length: Int) = if (length <= bytes.size) unpacker.readPayload(length) else throw broken()

    /** The format forbids a whole second of nanoseconds, which the library would carry over. */
    private fun timestamp(header: ExtensionTypeHeader): Instant {
        val start = unpacker.totalReadBytes.toInt()
        val instant = unpacker.unpackTimestamp(header)
        val first = ByteBuffer.wrap(bytes).getInt(start)
        val nanos = if (header.length == Long.SIZE_BYTES) first ushr 2 else first
        return if (header.length == Int.SIZE_BYTES || nanos == instant.nano) instant else throw broken()
    }
}

private class MessagePackOutput : WireOutput<ByteArray>() {
    private val packer = SETTINGS.newBufferPacker()

    override fun nil() {
        packer.packNil()
    }

    override fun boolean(value: Boolean) {
        packer.packBoolean(value)
    }

    override fun long(value: Long) {
        packer.packLong(value)
    }

    override fun unsigned(value: BigInteger) {
        packer.packBigInteger(value)
    }

    override fun double(value: Double) {
        packer.packDouble(value)
    }

    /** MessagePack has only integers and doubles. */
    override fun decimal(value: BigDecimal) {
        val whole = value.takeIf { it.stripTrailingZeros().scale() <= 0 }?.toBigInteger()
        val fits = whole != null && (whole.bitLength() < Long.SIZE_BITS || whole.isUnsignedLong())
        if (fits) unsigned(whole) else double(value.toSameDouble() ?: throw outOfRange("has more digits than MessagePack holds"))
    }

    override fun string(value: String) = text(unicode(value).toByteArray())

    override fun string(value: KnownText) = text(value.utf8)

    override fun key(key: String) = string(key)

    override fun key(key: KnownText) = string(key)

    override fun startObject(size: Int) {
        packer.packMapHeader(size)
    }

    override fun startArray(size: Int) {
        packer.packArrayHeader(size)
    }

    override fun end(what: Unread) {}

    override fun result(): ByteArray = packer.toByteArray()

    private fun text(utf8: ByteArray) {
        packer.packRawStringHeader(utf8.size).writePayload(utf8)
    }

    companion object {
        /** Clearing the usual 8 kB takes longer than writing a small message. */
        private val SETTINGS = MessagePack.PackerConfig().withBufferSize(1024)
    }
}

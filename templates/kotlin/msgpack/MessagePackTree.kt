package runtime

import org.msgpack.core.ExtensionTypeHeader
import org.msgpack.core.MessageFormat
import org.msgpack.core.MessagePack
import org.msgpack.core.MessagePackException
import org.msgpack.core.MessagePacker
import org.msgpack.value.ValueType
import java.math.BigInteger
import java.nio.ByteBuffer
import java.time.DateTimeException
import java.time.Instant

/** MessagePack to and from plain trees. Timestamps are read as instants. */
object MessagePackTree {
    @JvmStatic
    fun parse(bytes: ByteArray): Any? =
        try {
            TreeUnpacker(bytes).whole()
        } catch (_: MessagePackException) {
            throw broken()
        } catch (_: CharacterCodingException) {
            throw invalid("has text that is not UTF-8")
        } catch (_: DateTimeException) {
            throw outOfRange("has a timestamp that no instant holds")
        } catch (_: ArithmeticException) {
            throw outOfRange("has a timestamp that no instant holds")
        }

    /** Takes trees and models, also inside one another, as in a frame `listOf(id, message)`. */
    @JvmStatic
    fun write(tree: Any?): ByteArray =
        MessagePack.newDefaultBufferPacker().use {
            pack(it, treeOf(tree))
            it.toByteArray()
        }

    private fun pack(
        output: MessagePacker,
        tree: Any?,
    ): MessagePacker =
        when (tree) {
            is String -> output.packString(tree)
            is Long -> output.packLong(tree)
            is BigInteger -> output.packBigInteger(tree)
            is Double -> output.packDouble(tree)
            is Boolean -> output.packBoolean(tree)
            is List<*> -> tree.fold(output.packArrayHeader(tree.size), ::pack)
            is Map<*, *> -> tree.entries.fold(output.packMapHeader(tree.size)) { out, (key, value) -> pack(pack(out, key), value) }
            else -> output.packNil()
        }
}

private fun broken() = invalid("is not MessagePack")

/** The library's own `unpackValue` has no depth limit, and allocates whatever size a header claims. */
private class TreeUnpacker(
    private val bytes: ByteArray,
) {
    private val input = MessagePack.newDefaultUnpacker(bytes)
    private val utf8 = Charsets.UTF_8.newDecoder()
    private val walk = Walk()

    fun whole(): Any? = next().also { if (input.hasNext()) throw broken() }

    private fun next(): Any? {
        val format = input.nextFormat
        return when (format.valueType) {
            ValueType.STRING -> utf8.decode(ByteBuffer.wrap(payload(input.unpackRawStringHeader()))).toString()
            ValueType.INTEGER -> if (format == MessageFormat.UINT64) numberOf(input.unpackBigInteger()) else input.unpackLong()
            ValueType.FLOAT -> input.unpackDouble()
            ValueType.BOOLEAN -> input.unpackBoolean()
            ValueType.ARRAY -> walk.inside { buildList { repeat(input.unpackArrayHeader()) { add(next()) } } }
            ValueType.MAP -> walk.inside(::entries)
            ValueType.BINARY -> payload(input.unpackBinaryHeader())
            ValueType.EXTENSION -> input.unpackExtensionTypeHeader().let { if (it.isTimestampType) timestamp(it) else payload(it.length) }
            else -> null.also { input.unpackNil() }
        }
    }

    /** A key that is not a string stays in the map as null, for a decoder to report at the right pointer. */
    private fun entries() = LinkedHashMap<String?, Any?>().apply { repeat(input.unpackMapHeader()) { put(next() as? String, next()) } }

    private fun payload(length: Int) = if (length <= bytes.size) input.readPayload(length) else throw broken()

    /** The format forbids a whole second of nanoseconds, which the library would carry over. */
    private fun timestamp(header: ExtensionTypeHeader): Instant {
        val start = input.totalReadBytes.toInt()
        val instant = input.unpackTimestamp(header)
        val first = ByteBuffer.wrap(bytes).getInt(start)
        val nanos = if (header.length == Long.SIZE_BYTES) first ushr 2 else first
        return if (header.length == Int.SIZE_BYTES || nanos == instant.nano) instant else throw broken()
    }
}

fun <T> TreeCodec<T>.fromMessagePack(bytes: ByteArray): T = fromTree(MessagePackTree.parse(bytes))

fun WireModel.toMessagePack(): ByteArray = MessagePackTree.write(this)

package runtime

import org.msgpack.core.MessagePack
import org.msgpack.core.MessagePackException
import org.msgpack.core.MessagePacker
import org.msgpack.core.MessageUnpacker
import org.msgpack.value.ValueType
import java.math.BigInteger
import java.nio.charset.CodingErrorAction
import java.time.DateTimeException

/** MessagePack to and from plain trees. Timestamps are read as instants. */
object MessagePackTree {
    private val strict =
        MessagePack
            .UnpackerConfig()
            .withActionOnMalformedString(CodingErrorAction.REPORT)
            .withActionOnUnmappableString(CodingErrorAction.REPORT)

    @JvmStatic
    fun parse(bytes: ByteArray): Any? =
        try {
            strict.newUnpacker(bytes).use { input ->
                unpack(input, bytes.size, Walk()).also { if (input.hasNext()) throw broken() }
            }
        } catch (_: MessagePackException) {
            throw broken()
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

    private fun broken() = invalid("is not MessagePack")

    /** The library's own `unpackValue` has no depth limit, and allocates whatever size a header claims. */
    private fun unpack(
        input: MessageUnpacker,
        size: Int,
        walk: Walk,
    ): Any? {
        fun next() = unpack(input, size, walk)

        fun payload(length: Int) = if (length <= size) input.readPayload(length) else throw broken()

        fun extension() =
            input.unpackExtensionTypeHeader().let { if (it.isTimestampType) input.unpackTimestamp(it) else payload(it.length) }

        // A key that is not a string stays in the map as null, for a decoder to report at the right pointer.
        fun entries() = LinkedHashMap<String?, Any?>().apply { repeat(input.unpackMapHeader()) { put(next() as? String, next()) } }

        return when (input.nextFormat.valueType) {
            ValueType.STRING -> input.unpackString()
            ValueType.INTEGER -> numberOf(input.unpackBigInteger())
            ValueType.FLOAT -> input.unpackDouble()
            ValueType.BOOLEAN -> input.unpackBoolean()
            ValueType.ARRAY -> walk.inside { buildList { repeat(input.unpackArrayHeader()) { add(next()) } } }
            ValueType.MAP -> walk.inside(::entries)
            ValueType.BINARY -> payload(input.unpackBinaryHeader())
            ValueType.EXTENSION -> extension()
            else -> null.also { input.unpackNil() }
        }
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

fun <T> TreeCodec<T>.fromMessagePack(bytes: ByteArray): T = fromTree(MessagePackTree.parse(bytes))

fun WireModel.toMessagePack(): ByteArray = MessagePackTree.write(this)

package runtime

import java.util.Base64

/** Answers replay requests, one a line. A protocol with no converter is asked about one version at a time. */
class Replay(
    catalogs: List<CodecCatalog>,
    private val converters: Map<String, VersionConverter>,
) {
    private val catalogs = catalogs.associateBy { it.protocol to it.version }

    fun serve() {
        System.out.bufferedWriter().use { output ->
            System.`in`.bufferedReader().forEachLine { output.write(JsonTree.write(answer(objectOf(JsonTree.parse(it)))) + "\n") }
        }
    }

    private fun answer(request: Map<*, *>): Map<String, Any?> =
        try {
            val (protocol, version, type, to) = listOf("protocol", "version", "type", "to").map { request[it] as String? }
            val source = catalogs.getValue(protocol!! to version!!)
            val json = source.roundTrip(type) { decode(it, request) }
            val converted = if (to == null) null else converters[protocol]?.convert(JsonTree.parse(json), version, to, type)
            val result = converted?.let { catalogs.getValue(protocol to to!!).roundTrip(it.type) { codec -> codec.fromTree(it.value) } }
            mapOf("json" to (result ?: json), "losses" to converted?.losses.orEmpty().map(::describe))
        } catch (error: CodecException) {
            mapOf("error" to error.kind.name.lowercase(), "path" to error.pointer, "message" to error.reason)
        } catch (error: RefusedException) {
            mapOf("error" to "refused", "path" to error.pointer, "message" to error.reason, "from" to error.from, "to" to error.to)
        }

    private fun decode(
        codec: TreeCodec<Any?>,
        request: Map<*, *>,
    ): Any? {
        val packed = request["msgpack"] as String?
        return if (packed == null) codec.fromJson(request["json"] as String) else codec.fromMessagePack(Base64.getDecoder().decode(packed))
    }

    private fun describe(loss: Loss) =
        mapOf(
            "path" to loss.pointer,
            "from" to loss.from,
            "to" to loss.to,
            "kind" to loss.kind.name.lowercase(),
        )
}

package runtime

import com.fasterxml.jackson.databind.JsonNode
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertThrows

/** Also converts each case to every older version, up to the first that refuses it. */
abstract class ConversionSuite(
    catalog: CodecCatalog,
    private val converter: VersionConverter,
) : VectorSuite(catalog) {
    override fun verifyOlder(
        case: JsonNode,
        output: Any?,
    ) {
        val entries = case.path("older").associateBy { it["to"].asText() }
        val losses = ArrayList<Pair<String, String>>()
        var expected = case["output"] ?: case["input"]
        for (version in converter.versions.takeWhile { it != catalog.version }.asReversed()) {
            val name = "${case["name"].asText()} to $version"
            val convert = { converter.convert(output, catalog.version, version, case["type"].asText()) }
            val entry = entries[version]
            if (entry != null && entry.has("unknown")) return
            if (entry != null && entry.has("refused")) {
                val refused = assertThrows(RefusedException::class.java, { convert() }, name)
                return assertEquals(entry["refused"].asText() to version, refused.pointer to refused.to, name)
            }
            expected = entry?.get("output") ?: expected
            entry?.get("losses")?.mapTo(losses) { it["path"].asText() to it["kind"].asText() }
            val result = convert()
            assertSameJson(expected, result.value, name)
            assertEquals(losses, result.losses.map { it.pointer to it.kind.name.lowercase() }, name)
        }
    }
}

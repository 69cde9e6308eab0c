package runtime

import com.fasterxml.jackson.databind.JsonNode
import com.fasterxml.jackson.databind.ObjectMapper
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertThrows
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.DynamicTest
import org.junit.jupiter.api.TestFactory

/** Runs each case of the `vectors.jsonl` in its subclass's package as a test. */
abstract class VectorSuite(
    protected val catalog: CodecCatalog,
) {
    private val mapper = ObjectMapper()

    // A line may name an object's members, and later lines may use them by that name.
    private val sharedValue = Regex("\\{\"shared\": \"([^\"]*)\", \"value\": \\{")
    private val sharedUse = Regex("\"[$]shared\": \"([^\"]*)\"")
    private val shared = HashMap<String, String>()

    @TestFactory
    fun vectors(): List<DynamicTest> {
        val file = checkNotNull(javaClass.getResource("vectors.jsonl")) { "vectors.jsonl is not among the test resources" }
        val (values, cases) = file.readText().lines().partition { sharedValue.matchesAt(it, 0) }
        for (line in values) {
            val start = checkNotNull(sharedValue.matchAt(line, 0))
            shared[start.groupValues[1]] = expanded(line.removePrefix(start.value).removeSuffix("}}"))
        }
        return cases.filter { it.isNotBlank() }.map { line ->
            DynamicTest.dynamicTest(mapper.readTree(line)["name"].asText()) { verify(mapper.readTree(expanded(line))) }
        }
    }

    private fun expanded(text: String): String = sharedUse.replace(text) { shared.getValue(it.groupValues[1]) }

    protected open fun verifyOlder(
        case: JsonNode,
        output: Any?,
    ) {}

    protected fun assertSameJson(
        expected: JsonNode,
        actual: Any?,
        name: String,
    ) {
        val found = mapper.readTree(JsonTree.write(actual))
        assertTrue(expected.equals(::compareScalars, found)) { "$name: expected $expected but got $found" }
    }

    private fun compareScalars(
        a: JsonNode,
        b: JsonNode,
    ): Int =
        when {
            a.isNumber && b.isNumber && (a.isDouble || b.isDouble) -> a.doubleValue().compareTo(b.doubleValue())
            a == b -> 0
            else -> 1
        }

    private fun verify(case: JsonNode) {
        val name = case["name"].asText()
        val roundTrip = { catalog.roundTrip(case["type"].asText()) { it.fromJson(mapper.writeValueAsBytes(case["input"])) } }
        if (case.has("error")) {
            val error = assertThrows(CodecException::class.java, { roundTrip() }, name)
            assertEquals(case["error"].asText() to case["path"].asText(), error.kind.name.lowercase() to error.pointer, name)
        } else {
            val output = JsonTree.parse(roundTrip())
            assertSameJson(case["output"] ?: case["input"], output, name)
            verifyOlder(case, output)
        }
    }
}

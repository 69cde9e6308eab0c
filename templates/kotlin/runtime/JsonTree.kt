package runtime

import com.fasterxml.jackson.core.JsonFactory
import com.fasterxml.jackson.core.JsonFactoryBuilder
import com.fasterxml.jackson.core.JsonParser
import com.fasterxml.jackson.core.JsonProcessingException
import com.fasterxml.jackson.core.StreamReadConstraints
import com.fasterxml.jackson.core.StreamWriteFeature
import com.fasterxml.jackson.core.exc.StreamConstraintsException
import com.fasterxml.jackson.databind.DeserializationContext
import com.fasterxml.jackson.databind.DeserializationFeature
import com.fasterxml.jackson.databind.JsonDeserializer
import com.fasterxml.jackson.databind.ObjectMapper
import com.fasterxml.jackson.databind.module.SimpleModule
import java.math.BigDecimal

/** JSON text to and from plain trees. */
object JsonTree {
    private val limits =
        StreamReadConstraints
            .builder()
            .maxNestingDepth(MAX_DEPTH)
            .maxStringLength(Int.MAX_VALUE)
            .maxNameLength(Int.MAX_VALUE)
            .build()
    private val factory =
        JsonFactoryBuilder()
            .streamReadConstraints(limits)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build()
    private val mapper =
        ObjectMapper(factory)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .registerModule(SimpleModule().addDeserializer(Number::class.java, Numbers))

    /** Jackson's exceptions quote the input, so none of them is kept as a cause. */
    @JvmStatic
    fun parse(text: String): Any? =
        try {
            mapper.readValue(text, Any::class.java)
        } catch (_: StreamConstraintsException) {
            throw outOfRange("is nested more than $MAX_DEPTH deep, or has a number of more than ${limits.maxNumberLength} digits")
        } catch (error: JsonProcessingException) {
            throw invalid("is not JSON" + error.location?.let { " (line ${it.lineNr}, column ${it.columnNr})" }.orEmpty())
        }

    @JvmStatic
    fun parse(utf8: ByteArray): Any? =
        try {
            parse(utf8.decodeToString(throwOnInvalidSequence = true))
        } catch (_: CharacterCodingException) {
            throw invalid("is not UTF-8")
        }

    /** Takes trees and models, also inside one another. */
    @JvmStatic
    fun write(tree: Any?): String = mapper.writeValueAsString(treeOf(tree))

    /** Keeps the numbers apart that a double would pass off as infinity or as 2^53. */
    private object Numbers : JsonDeserializer<Number>() {
        private val overflow = BigDecimal("1e309")

        override fun deserialize(
            parser: JsonParser,
            context: DeserializationContext,
        ): Number {
            val number = parser.numberValue
            return when {
                number !is Double -> number
                number.isInfinite() -> if (number > 0) overflow else -overflow
                Math.abs(number) == SAFE_INTEGER -> BigDecimal(parser.text)
                else -> number
            }
        }
    }
}

package runtime

import com.fasterxml.jackson.core.JsonProcessingException
import com.fasterxml.jackson.core.exc.StreamConstraintsException

/** JSON text to and from plain trees. A fraction is a Double, or a BigDecimal if a double would not give its digits back. */
object JsonTree {
    /** Jackson's exceptions quote the input, so none of them is kept as a cause. */
    @JvmStatic
    fun parse(text: String): Any? =
        try {
            JsonInput.of(text).whole { it.readTree() }
        } catch (_: StreamConstraintsException) {
            throw outOfRange("has a number of more than $MAX_DIGITS digits")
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

    /** Takes trees, models and your own objects, also inside one another. */
    @JvmStatic
    fun write(tree: Any?): String = JsonOutput.text().write(Codecs.JSON, tree)
}

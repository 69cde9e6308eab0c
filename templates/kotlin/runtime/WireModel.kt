package runtime

/** A generated record, tuple, enum or union. */
interface WireModel {
    /** This value as plain maps, lists and scalars. */
    fun toTree(): Any?

    fun toJson(): String = JsonTree.write(toTree())
}

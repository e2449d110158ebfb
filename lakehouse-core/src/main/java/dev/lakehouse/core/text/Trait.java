package dev.lakehouse.core.text;

/** Something that a value shows about its column. */
enum Trait {
    TEXT,
    /** JSON has it in quotes. */
    QUOTED,
    BOOLEAN,
    NUMBER,
    /** A number in a spelling that other things share, such as {@code (3)} or {@code 192.168.100.200}. */
    DOUBTFUL,
    /** A number whose spelling would be lost, such as {@code 00501} or {@code +4930123}. */
    IDENTIFIER,
    BEYOND_LONG,
    BEYOND_DOUBLE,
    NOT_FINITE,
    FRACTION,
    /** A number that makes sense only with a decimal point. */
    POINT,
    COMMA,
    /** Such as {@code 1.234}. */
    POINT_OR_GROUP,
    COMMA_OR_GROUP,
    DATE,
    TIMESTAMP,
    ZONED,
    TIME,
    DAY_FIRST,
    MONTH_FIRST
}

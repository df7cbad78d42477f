package highwater.conformance;

/** The scenario is malformed, or asks for something that the harness cannot play. */
final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadInputException(String message) {
        super(message);
    }
}

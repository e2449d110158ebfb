package dev.lakehouse.spark.driver;

import dev.lakehouse.InvalidInputException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Spark's {@code sc://host:port/;name=value}. Any part of a mistyped one may be a token, so errors quote none. */
public final class ConnectionString {
    private static final int DEFAULT_PORT = 15002;
    private static final Pattern FORM =
            Pattern.compile("sc://(" + Hosts.PATTERN + ")(?::(\\d{1,5}))?(?:/(?:;(\\p{Graph}*))?)?");

    private ConnectionString() {}

    public static Address parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw refusal("is not of the form sc://host:port or sc://host:port/;use_ssl=true;token=...");
        }
        String host = parts.group(1);
        int port = parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
        if (port < 1 || port > Hosts.MAX_PORT) {
            throw refusal("has a port that is not between 1 and " + Hosts.MAX_PORT + ".");
        }
        Map<String, String> parameters = parts.group(3) == null ? Map.of() : parameters(parts.group(3));
        String token = parameters.get("token");
        boolean needsTls = token != null && !Hosts.isLoopback(host);
        String ssl = parameters.getOrDefault("use_ssl", String.valueOf(needsTls));
        boolean tls = ssl.equalsIgnoreCase("true");
        if (!tls && !ssl.equalsIgnoreCase("false")) {
            throw refusal("has a use_ssl that is neither true nor false.");
        } else if (needsTls && !tls) {
            throw refusal("would send a token to another machine unencrypted. Leave out use_ssl=false.");
        }
        return new Address(host, port, tls, token);
    }

    private static Map<String, String> parameters(String text) {
        Map<String, String> parameters = new HashMap<>();
        for (String parameter : text.split(";", -1)) {
            if (parameter.isEmpty()) {
                continue;
            }
            String[] pair = parameter.split("=", 2);
            if (!pair[0].equals("use_ssl") && !pair[0].equals("token")) {
                throw refusal("has a parameter other than use_ssl and token, the two that are supported.");
            } else if (parameters.put(pair[0], decode(pair.length == 2 ? pair[1] : "")) != null) {
                throw refusal("has " + pair[0] + " twice.");
            }
        }
        return parameters;
    }

    private static String decode(String value) {
        if (!value.matches(".*%(?!\\p{XDigit}{2}).*")) {
            String decoded = URLDecoder.decode(value.replace("+", "%2B"), StandardCharsets.UTF_8);
            if (decoded.matches("\\p{Graph}+")) {
                return decoded;
            }
        }
        throw refusal("has a value that is empty or is not printable ASCII. Write %25 for % and %3B for a semicolon.");
    }

    private static InvalidInputException refusal(String problem) {
        return new InvalidInputException("Spark's connection string " + problem);
    }
}

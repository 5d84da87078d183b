package dev.rookery.gateway.cli;

import picocli.CommandLine;

/** Lets every flag be typed in camelCase, kebab-case or snake_case. */
final class FlagSpelling {
    private FlagSpelling() {}

    static String[] normalise(CommandLine root, String[] arguments) {
        String[] normalised = arguments.clone();
        CommandLine command = root;
        for (int i = 0; i < normalised.length && !normalised[i].equals("--"); i++) {
            command = command.getSubcommands().getOrDefault(normalised[i], command);
            String typed = normalised[i].split("=", 2)[0];
            for (String declared : command.getCommandSpec().optionsMap().keySet()) {
                if (typed.startsWith("--")
                        && declared.startsWith("--")
                        && letters(declared).equalsIgnoreCase(letters(typed))) {
                    normalised[i] = declared + arguments[i].substring(typed.length());
                }
            }
        }
        return normalised;
    }

    private static String letters(String flag) {
        return flag.replace("-", "").replace("_", "");
    }
}

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** Checks the results of hensel and hunt with Java's own generator: java Recheck.java FILE... */
public class Recheck {
    static boolean isSlime(long seed, int x, int z) {
        long sum = seed + x * x * 0x4C1906 + x * 0x5AC0DB + z * z * 0x4307A7L + z * 0x5F24F;
        return new Random(sum ^ 987234911L).nextInt(10) == 0;
    }

    /** The rows of a header's "5x5" or "3x3 ###/#.#/###". */
    static String[] pattern(String text) {
        String[] parts = text.split("[x ]");
        String solid = ("#".repeat(Integer.parseInt(parts[0])) + "/").repeat(Integer.parseInt(parts[1]));
        return (parts.length > 2 ? parts[2] : solid).split("/");
    }

    /** How many cells of the pattern are marked, and how many of those hold. */
    static int[] cells(String[] pattern, long seed, int x, int z) {
        int[] counts = {0, 0};
        for (int dz = 0; dz < pattern.length; dz++) {
            for (int dx = 0; dx < pattern[dz].length(); dx++) {
                char cell = pattern[dz].charAt(dx);
                if (cell != '?') counts[0]++;
                if (cell == (isSlime(seed, x + dx, z + dz) ? '#' : '.')) counts[1]++;
            }
        }
        return counts;
    }

    /** The slime at squared distances above near and up to far, in chunks or, with a shift of 4, in blocks. */
    static int ring(long seed, int x, int z, int shift, int near, int far) {
        int count = 0;
        for (int dz = -128; dz <= 128; dz++) {
            for (int dx = -128; dx <= 128; dx++) {
                int square = dx * dx + dz * dz;
                if (square > near && square <= far && isSlime(seed, (x + dx) >> shift, (z + dz) >> shift)) count++;
            }
        }
        return count;
    }

    static boolean holds(String subject, String[] row) {
        int x = Integer.parseInt(row[0]), z = Integer.parseInt(row[1]);
        long seed = Long.parseLong(row[row.length - 1]);
        if (subject.startsWith("# Pattern: ")) {
            int[] cells = cells(pattern(subject.substring(11)), seed, x, z);
            return cells[0] == cells[1];
        }
        int count = Integer.parseInt(row[2]);
        if (subject.contains(" of ")) return count == cells(pattern(subject.split(" of ")[1]), seed, x, z)[1];
        if (!subject.contains(" offset ")) return count == ring(seed, x, z, 0, 1, 64);
        int y = Integer.parseInt(subject.split(" offset ")[1]);
        return count == ring(seed, Integer.parseInt(row[3]), Integer.parseInt(row[4]), 4, 24 * 24 - y * y, 128 * 128 - y * y);
    }

    public static void main(String[] files) throws Exception {
        for (String file : files) {
            String subject = null;
            int rows = 0;
            for (String line : Files.readAllLines(Path.of(file))) {
                if (line.startsWith("# Pattern: ") || line.startsWith("# Counts: ")) subject = line;
                if (line.startsWith("#")) continue;
                if (!holds(subject, line.split(","))) throw new AssertionError(file + ": " + line + " is false");
                rows++;
            }
            System.out.println(file + ": all " + rows + " rows are true");
        }
    }
}

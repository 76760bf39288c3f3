package io.tailrace.cli.status;

import io.tailrace.console.Layout;
import io.tailrace.console.Line;
import io.tailrace.console.Table;
import io.tailrace.console.Words;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.flow.GroupNote;
import io.tailrace.proto.flow.HostGroup;
import io.tailrace.proto.flow.StatusDigest;
import java.util.ArrayList;
import java.util.List;

/** One row for each group of hosts, with as much under it as there is room for. */
final class FoldedRows {
  private static final int MOST_NOTE_LINES = 10;

  /** Enough for a cause. Rather than say less, the last groups are left out. */
  private static final int LEAST_NOTE_LINES = 2;

  /** Of a single group: the heading, its row, its hosts' names, and the count of other hosts. */
  private static final int LINES_BESIDE_NOTES = 4;

  private FoldedRows() {}

  static List<Line> within(int room, StatusDigest digest) {
    int groups = digest.getGroupsCount();
    int noteLines = MOST_NOTE_LINES;
    List<Line> lines = lines(digest, groups, noteLines);
    while (lines.size() > room && groups > 1) {
      if (noteLines > LEAST_NOTE_LINES) {
        noteLines--;
      } else {
        groups--;
      }
      lines = lines(digest, groups, noteLines);
    }
    return lines.size() > room ? lines(digest, groups, room - LINES_BESIDE_NOTES) : lines;
  }

  private static List<Line> lines(StatusDigest digest, int groups, int noteLines) {
    Table table =
        new Table("HOSTS", "TOPOLOGY", "STATE", "IN", "OUT", "BACKLOG", "REPORTS")
            .within(Layout.WIDTH);
    int hosts = digest.getHosts();
    int ill = digest.getIllHosts();
    for (HostGroup group : digest.getGroupsList().subList(0, groups)) {
      addRow(table, group);
      if (group.getHosts() > 1 && group.getState() != NodeStatus.State.HEALTHY) {
        table.notes(List.of(names(group)));
      }
      table.notes(notes(group, noteLines));
      hosts -= group.getHosts();
      ill -= group.getIll() ? group.getHosts() : 0;
    }
    List<Line> lines = new ArrayList<>(table.toned());
    if (hosts > 0) {
      lines.add(
          Line.plain(
              "and %s, %s of them in ill health"
                  .formatted(
                      Words.count(hosts, "more host"), ill == 0 ? "none" : Words.number(ill))));
    }
    return lines;
  }

  private static void addRow(Table table, HostGroup group) {
    boolean reported = group.getReportingHosts() > 0;
    table.row(
        States.tone(group.getState(), !group.getIll()),
        hosts(group),
        group.getTopology(),
        Words.of(group.getState()),
        reported ? Words.compact((double) group.getEventsIn()) : "-",
        reported ? Words.compact((double) group.getEventsOut()) : "-",
        reported ? Words.compact((double) group.getBacklogEvents()) : "-",
        reported ? ages(group) : "none");
  }

  private static String hosts(HostGroup group) {
    if (group.getHosts() == 1) {
      return group.getAgents(0);
    }
    return group.getNodesCount() == 0
        ? Words.count(group.getHosts(), "host")
        : Words.number(group.getHosts()) + " of " + String.join(",", group.getNodesList());
  }

  private static String ages(HostGroup group) {
    String newest = Words.age(group.getNewestReportMillis());
    if (group.getReportingHosts() < group.getHosts()) {
      return newest + "-none";
    }
    String oldest = Words.age(group.getOldestReportMillis());
    return (newest.equals(oldest) ? oldest : newest + "-" + oldest) + " ago";
  }

  /** As many whole names as fit on a line. */
  private static String names(HostGroup group) {
    String line = "";
    for (int shown = group.getAgentsCount(); shown > 0; shown--) {
      line = "  " + Words.someOf(group.getAgentsList().subList(0, shown), group.getHosts());
      if (line.length() <= Layout.WIDTH) {
        break;
      }
    }
    return Layout.cut(line, Layout.WIDTH);
  }

  private static List<String> notes(HostGroup group, int most) {
    List<String> lines = new ArrayList<>();
    for (GroupNote note : group.getNotesList()) {
      lines.addAll(Table.noteLines(whose(note, group) + note.getText()));
    }
    int unsent = group.getTotalNotes() - group.getNotesCount();
    if (unsent > 0) {
      lines.add("  and " + Words.count(unsent, "more note"));
    }
    return Layout.cut(lines, most);
  }

  private static String whose(GroupNote note, HostGroup group) {
    if (group.getHosts() == 1 || (note.getHosts() == group.getHosts() && !note.getVaries())) {
      return "";
    }
    int others = note.getHosts() - 1;
    return others == 0
        ? "on " + note.getAgent() + ": "
        : "on %s and %s more: ".formatted(note.getAgent(), Words.number(others));
  }
}

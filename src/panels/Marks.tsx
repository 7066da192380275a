import { Scan, X } from 'lucide-react';
import { IconButton } from '../app/IconButton.tsx';
import { formatExact } from '../format.ts';
import { type Mark, useCapture, useView } from '../timeline/capture.ts';
import { toggleMark, zoomToSpan } from '../timeline/navigation.ts';
import { widthOf } from '../timeline/viewport.ts';
import { Table } from './parts.tsx';

export function Marks() {
  const capture = useCapture();
  const marks = useView((state) => state.marks);
  function edit(mark: Mark, changes: Partial<Mark>): void {
    capture.store.setState({
      marks: marks.map((other) => (other === mark ? { ...mark, ...changes } : other)),
    });
  }
  return (
    <>
      <header>
        <h2>Marks</h2>
        <span className="muted ellipsis">
          <kbd>M</kbd> marks the selection. Names and notes travel with the link.
        </span>
      </header>
      <div className="table-area marks">
        <Table
          columns={[
            'Name',
            'Start',
            'Duration',
            'Note',
            <span key="actions" className="unseen">
              Actions
            </span>,
          ]}
        >
          {marks.map((mark) => (
            <tr key={`${mark.startNs} ${mark.endNs}`}>
              <td>
                <input
                  aria-label="Name of the mark"
                  value={mark.name}
                  onChange={(event) => edit(mark, { name: event.target.value })}
                />
              </td>
              <td>{formatExact(mark.startNs)}</td>
              <td>{formatExact(widthOf(mark))}</td>
              <td className="note">
                <input
                  aria-label="Note"
                  placeholder="Add a note"
                  value={mark.note}
                  onChange={(event) => edit(mark, { note: event.target.value })}
                />
              </td>
              <td>
                <IconButton
                  icon={Scan}
                  label={`Go to ${mark.name}`}
                  onClick={() => zoomToSpan(capture, mark)}
                />
                <IconButton
                  icon={X}
                  label={`Remove ${mark.name}`}
                  onClick={() => toggleMark(capture, mark)}
                />
              </td>
            </tr>
          ))}
        </Table>
      </div>
    </>
  );
}

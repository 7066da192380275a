import { cached } from '../../cached.ts';
import { stableKey } from '../../trace/stable-key.ts';
import type { Kind, LabelId, RangeIndex, Trace } from '../../trace/types.ts';
import { placementOf } from '../locate.ts';
import { perTrace } from '../remembered.ts';
import type { Stretch } from '../scope.ts';
import { shortName } from '../short-name.ts';

/** As in `op_id = 17`, `ProfilerStep#3` and `step 4`, but not `conv2` or `size = 1.5`. */
const COUNTER = /(?<== ?|#)\d+(?![\w.])|(?<= )\d+$/g;

export type GroupId = number;

export interface Name {
  readonly kind: Kind;
  readonly domain: string;
  readonly name: string;
}

export interface ShownName extends Name {
  readonly shortName: string;
  /** The same in any capture, and what links hold. */
  readonly key: string;
}

function identityOf({ kind, domain, name }: Name): string {
  return `${kind} ${domain.length} ${domain}${name}`;
}

/** Numbers the names under which ranges are counted together, as they are met. */
export class NameGroups {
  readonly names: Name[] = [];
  private readonly idByIdentity = new Map<string, GroupId>();
  private readonly domainIds = new Map<string, number>();
  /** By label: its group in the domain in which it was last met, and that domain's id. */
  private readonly groupOfLabel: Uint32Array;
  private readonly domainOfLabel: Uint32Array;

  constructor(
    private readonly trace: Trace,
    private readonly groupsCounters: boolean,
  ) {
    this.groupOfLabel = new Uint32Array(trace.labels.size);
    this.domainOfLabel = new Uint32Array(trace.labels.size);
  }

  /** Writes the groups of a stretch's ranges to the start of `groups`. */
  fill({ track: { domain = '' }, first, end }: Stretch, groups: Uint32Array): void {
    const { groupOfLabel, domainOfLabel } = this;
    const { label } = this.trace.ranges;
    const domainId = this.domainId(domain);
    for (let range = first; range < end; range++) {
      const id = label[range];
      groups[range - first] = domainOfLabel[id] === domainId ? groupOfLabel[id] : this.ofLabel(id, domain);
    }
  }

  ofRange(range: RangeIndex): GroupId {
    const { trace } = this;
    return this.ofLabel(trace.ranges.label[range], trace.tracks[placementOf(trace, range).track].domain);
  }

  ofLabel(label: LabelId, domain = ''): GroupId {
    const domainId = this.domainId(domain);
    if (this.domainOfLabel[label] === domainId) return this.groupOfLabel[label];
    const { labels } = this.trace;
    const { kind } = labels.styleOf(label);
    const spelled = labels.nameOf(label);
    const name = {
      kind,
      domain,
      name: this.groupsCounters && kind !== 'kernel' ? spelled.replace(COUNTER, '…') : spelled,
    };
    this.domainOfLabel[label] = domainId;
    return (this.groupOfLabel[label] = cached(
      this.idByIdentity,
      identityOf(name),
      () => this.names.push(name) - 1,
    ));
  }

  /** The group of a name from any capture, if it has been met in this one. */
  find(name: Name): GroupId | undefined {
    return this.idByIdentity.get(identityOf(name));
  }

  keyOf(group: GroupId): string {
    return stableKey(identityOf(this.names[group])).slice(1);
  }

  /** -1 if no group met so far has that key. */
  withKey(key: string): GroupId {
    return this.names.findIndex((_, group) => this.keyOf(group) === key);
  }

  shown(group: GroupId): ShownName {
    const name = this.names[group];
    return { ...name, shortName: shortName(name.name, name.kind), key: this.keyOf(group) };
  }

  private domainId(domain: string): number {
    return cached(this.domainIds, domain, () => this.domainIds.size + 1);
  }
}

const groupings = perTrace(() => new Map<boolean, NameGroups>());

export function nameGroupsOf(trace: Trace, groupsCounters = false): NameGroups {
  return cached(groupings(trace), groupsCounters, () => new NameGroups(trace, groupsCounters));
}

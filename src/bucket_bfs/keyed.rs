//! All that depends on the puzzle: its states as keys, and those as bytes.

use bytemuck::{bytes_of, pod_read_unaligned};

use crate::{
    Meter, Packed, Shape, StateSpace,
    buckets::{
        blocks::{BucketWriter, keys_in},
        key_type::{KeyType, key_type},
    },
    run::Monitor,
    search::Problem,
    space::census_shape,
    storage::halt::Halt,
};

type OnHit<'a> = &'a mut dyn FnMut(&[u8]);

/// States are in their canonical forms, and dead ends are left out, as the problem says.
pub(super) trait Keyed: Sync {
    fn monitor(&self) -> &Monitor<'_>;

    fn key_type(&self) -> &'static dyn KeyType;

    fn uses_symmetry(&self) -> bool;

    /// The shape of the graph of states, or of their classes.
    fn shape(&self, of_classes: bool) -> Shape;

    fn start(&self) -> Vec<u8>;

    fn is_goal(&self, key: &[u8]) -> bool;

    /// Appends the successors of `key` to `children`.
    fn children(&self, key: &[u8], children: &mut Vec<u8>);

    /// Writes the successors of each key in `block`. If there is an `on_hit`, it is called with each
    /// of those keys that has a goal among its successors.
    fn expand(
        &self,
        block: &[u8],
        meter: &mut Meter<'_>,
        writer: &mut BucketWriter<'_>,
        on_hit: Option<OnHit<'_>>,
    ) -> Result<(), Halt>;
}

impl<S: Packed + Sync> Keyed for Problem<'_, S> {
    fn monitor(&self) -> &Monitor<'_> {
        self.monitor
    }

    fn key_type(&self) -> &'static dyn KeyType {
        key_type::<S::Key>()
    }

    fn uses_symmetry(&self) -> bool {
        self.uses_symmetry
    }

    fn shape(&self, of_classes: bool) -> Shape {
        census_shape(self.space, of_classes)
    }

    fn start(&self) -> Vec<u8> {
        bytes_of(&self.space.pack(&self.canonical(StateSpace::start(self.space)))).to_vec()
    }

    fn is_goal(&self, key: &[u8]) -> bool {
        self.space.is_goal(&self.space.unpack(pod_read_unaligned(key)))
    }

    fn children(&self, key: &[u8], children: &mut Vec<u8>) {
        self.canonical_children(&self.space.unpack(pod_read_unaligned(key)), |child| {
            children.extend_from_slice(bytes_of(&self.space.pack(&child)));
        });
    }

    fn expand(
        &self,
        block: &[u8],
        meter: &mut Meter<'_>,
        writer: &mut BucketWriter<'_>,
        mut on_hit: Option<OnHit<'_>>,
    ) -> Result<(), Halt> {
        let problem = *self;
        let space = self.space;
        let seeks_goal = on_hit.is_some();
        for key in keys_in::<S::Key>(block) {
            meter.expand()?;
            let mut is_hit = false;
            meter.generated(problem.canonical_children(
                &space.unpack(key),
                #[inline(always)]
                |child| {
                    is_hit |= seeks_goal && space.is_goal(&child);
                    writer.push(space.pack(&child));
                },
            ));
            if is_hit && let Some(on_hit) = &mut on_hit {
                // A copy, so that `key` itself can stay in a register.
                on_hit(bytes_of(&{ key }));
            }
            writer.check()?;
        }
        Ok(())
    }
}

//! What a new mark for a rule or a task does to the others. A task that repeats a rule follows it.

use crate::{
    domain::Marks,
    results::{Adjustment, Run, Student, Verdict},
};

pub(super) struct Awards<'a> {
    pub run: &'a Run,
    pub student: &'a mut Student,
    pub reason: &'a str,
}

impl Awards<'_> {
    pub fn give_rule(&mut self, task: usize, rule: usize, marks: Marks) {
        let (id, before) = (&self.run.tasks[task].rules[rule].id, self.marks());
        let old = self.earned(task, rule);
        self.award(task, rule, marks);
        let same = self.student.tasks.iter_mut().flat_map(|task| &mut task.rules).filter_map(|other| {
            let Verdict::Failed(failure) = &mut other.verdict else { return None };
            // The report would otherwise list it under a rule that it no longer shows.
            failure.same_as.take_if(|first| first == id && marks > old).map(|_| other.id.clone())
        });
        let same: Vec<_> = same.collect();
        self.student.review.extend(
            (!same.is_empty()).then(|| format!("the mistake in {id} probably costs {} too", same.join(", "))),
        );
        self.add_up(task);
        self.record(task, Some(id), Some(old), marks);
        self.follow(task, &before);
    }

    /// Its rules share the change: what is given back goes to those that were lost, in proportion.
    pub fn give_task(&mut self, task: usize, marks: Marks) {
        let (scheme, before) = (&self.run.tasks[task], self.marks());
        let [old, new, most] = [self.student.tasks[task].marks, marks, scheme.marks].map(f64::from);
        for (rule, whole) in scheme.rules.iter().map(|rule| f64::from(rule.marks)).enumerate() {
            let earned = f64::from(self.earned(task, rule));
            if new < old {
                self.lower(task, rule, Marks::nearest(earned * new / old));
            } else if earned < whole {
                let share = if old < most { (new - old) / (most - old) } else { 1.0 };
                self.award(task, rule, Marks::nearest(earned + (whole - earned) * share));
            }
        }
        self.student.tasks[task].marks = marks;
        self.record(task, None, before[task], marks);
        self.follow(task, &before);
    }

    fn marks(&self) -> Vec<Option<Marks>> {
        (0..self.student.tasks.len()).map(|task| self.student.marks_for(task)).collect()
    }

    fn earned(&self, task: usize, rule: usize) -> Marks {
        self.student.tasks[task].rules[rule].earned(self.run.tasks[task].rules[rule].marks)
    }

    /// The rule in this task, and in each later one that repeats it.
    fn places(&self, task: usize, rule: usize) -> Vec<(usize, usize)> {
        let (tasks, own) = (&self.run.tasks, &self.run.tasks[task]);
        let later = (task + 1..tasks.len()).filter(|_| own.sizes.is_empty());
        let place =
            |at: usize| Some((at, tasks[at].rules.iter().position(|each| each.id == own.rules[rule].id)?));
        [(task, rule)].into_iter().chain(later.filter_map(place)).collect()
    }

    fn award(&mut self, task: usize, rule: usize, marks: Marks) {
        if marks < self.earned(task, rule) {
            return self.lower(task, rule, marks);
        }
        for (task, rule) in self.places(task, rule) {
            self.student.tasks[task].rules[rule].awarded = Some(marks.max(self.earned(task, rule)));
        }
    }

    fn lower(&mut self, task: usize, rule: usize, marks: Marks) {
        let lost = self.earned(task, rule) == Marks::ZERO;
        for (task, rule) in self.places(task, rule) {
            let earned = self.earned(task, rule);
            self.student.tasks[task].rules[rule].awarded =
                Some(if lost { earned } else { marks.min(earned) });
        }
    }

    fn add_up(&mut self, task: usize) {
        let scheme = &self.run.tasks[task];
        let earned = (0..scheme.rules.len()).map(|rule| self.earned(task, rule)).sum();
        self.student.tasks[task].marks =
            scheme.marks.share(earned, scheme.rules.iter().map(|rule| rule.marks).sum());
    }

    fn follow(&mut self, task: usize, before: &[Option<Marks>]) {
        let tasks = &self.run.tasks;
        for later in
            (task + 1..tasks.len()).filter(|at| tasks[task].sizes.is_empty() && !tasks[*at].sizes.is_empty())
        {
            self.add_up(later);
            if let Some(after) = self.student.marks_for(later).filter(|after| Some(*after) != before[later]) {
                self.record(later, None, before[later], after);
            }
        }
        self.student.add_up();
    }

    fn record(&mut self, task: usize, rule: Option<&String>, before: Option<Marks>, after: Marks) {
        let task = Some(self.run.tasks[task].id.clone());
        let reason = self.reason.into();
        self.student.adjustments.push(Adjustment {
            task,
            rule: rule.cloned(),
            before,
            after,
            reason,
            is_late: false,
        });
    }
}

//! One frame in three phases: prepare, model passes and commit. Only `commit` takes `&mut self`, and it cannot fail.

use vlhtrack_core::cube::Cube;
use vlhtrack_core::{Rect, Result};

use super::{Estimate, Tracker};
use crate::grounding::FrameSearch;
use crate::localise::{Detection, SearchRequest, SplitDetector};
use crate::motion::{Kinematics, Prediction, Reliability, Thumbnail};
use crate::policy::{Decision, Policy, SearchResult, SpectralProposal, TrackHistory};
use crate::preprocess::PreparedFrame;
use crate::refine::{MaskStats, Observation, Refinement, RefinerHistory};
use crate::state::FrameOutcome;
use crate::trace::{TraceEvent, UpdateLog};
use crate::{Model, Target, TrackState};

/// The track before this frame, in this frame's coordinates.
#[derive(Clone, Copy)]
struct Prior {
    kinematics: Kinematics,
    history: TrackHistory,
    is_camera_compensated: bool,
}

/// The output of the prepare phase.
struct PreparedUpdate<'a> {
    frame: PreparedFrame<'a>,
    prior: Prior,
    prediction: Prediction,
    proposal: Option<SpectralProposal>,
    /// The split detector, advanced to this frame.
    split_detector: Option<SplitDetector>,
    runs_model: bool,
}

/// The output of the model passes.
enum PendingUpdate<'a, M: Model> {
    Advance(Box<FrameUpdate<'a, M::Features>>),
    /// The target has been marked again: the first box has split, or more of the target has entered the frame.
    Reinitialise {
        tracker: Box<Tracker<M>>,
        confidence: f32,
    },
}

/// All that an ordinary frame changes.
struct FrameUpdate<'a, F> {
    search: SearchResult<'a, F>,
    prior: Prior,
    prediction: Prediction,
    decision: Decision,
    observation: Observation,
    refinement: Refinement,
    state: TrackState,
    refiner_history: RefinerHistory,
    split_detector: Option<SplitDetector>,
}

impl<M: Model> Tracker<M> {
    /// Locates the target in the next frame. If this fails or is cancelled, the tracker is unchanged.
    pub async fn update(&mut self, cube: &Cube) -> Result<Estimate> {
        cube.check_shape(self.shape)?;
        let mut log = UpdateLog::start(self.is_tracing);
        let cube = self.repair.repair_frame(cube);
        let prepared = self.prepare(&cube, &mut log);
        let pending = self.run_model_passes(prepared, &mut log).await?;
        Ok(self.commit(pending, log))
    }

    fn create_policy<'a>(&'a self, prior: &'a Prior) -> Policy<'a> {
        Policy {
            config: &self.config,
            state: &self.state,
            history: &prior.history,
            kinematics: &prior.kinematics,
            motion: &self.motion,
            preprocessor: &self.preprocessor,
            reference: &self.localiser.reference,
        }
    }

    fn prepare<'a>(&self, cube: &'a Cube, log: &mut UpdateLog<M::Features>) -> PreparedUpdate<'a> {
        let frame = self.preprocessor.prepare_around(cube, &self.motion.kinematics.fallback_rect());
        log.timer.end_stage("spectrum");
        let split_detector = self.split_detector.clone().map(|detector| detector.advance(&frame));
        let prior =
            Prior { kinematics: self.motion.kinematics, history: self.history, is_camera_compensated: false };
        let prediction = self.motion.predict(&frame, &prior.kinematics);
        let (frame, prior, mut prediction) =
            self.compensate_camera(cube, &prediction).unwrap_or((frame, prior, prediction));
        if self.frame_entry.is_some_and(|entry| entry.is_recent()) {
            prediction.rect = prior.kinematics.fallback_rect();
            prediction.reliability = Reliability::Extrapolated;
        }
        log.timer.end_stage("motion");

        let mut proposal = None;
        if self.schedule.is_scan_due(&prediction, &self.state) {
            proposal = self.create_policy(&prior).find_spectral_proposal(cube);
            log.timer.end_stage("recovery");
        }
        let runs_model = split_detector.as_ref().is_some_and(SplitDetector::is_split_suspected)
            || proposal.is_some()
            || prior.is_camera_compensated
            || !self.state.is_lost()
                && prior.kinematics.is_leaving(&cube.bounds(), self.config.schedule.min_exit_speed)
            || self.schedule.is_model_due(&prediction, &self.state);
        PreparedUpdate { frame, prior, prediction, proposal, split_detector, runs_model }
    }

    /// Moves the track with the scene if the camera has jumped, and the filter finds the target better there than at
    /// `local`. A camera that follows the target also moves the scene, which is why the filter must agree.
    fn compensate_camera<'a>(
        &self,
        cube: &'a Cube,
        local: &Prediction,
    ) -> Option<(PreparedFrame<'a>, Prior, Prediction)> {
        let config = &self.config.camera;
        if local.is_reliable() {
            return None;
        }
        let shift =
            self.thumbnail.estimate_shift(&Thumbnail::new(cube), &self.history.full_rect(), config)?;
        let history = self.history.translate(shift);
        let rect = history.full_rect();
        if shift[0].hypot(shift[1]) < config.min_shift * rect.side() || !cube.bounds().contains(rect.centre())
        {
            return None;
        }
        let kinematics = Kinematics::at_rest(rect, self.config.motion);
        let frame = self.preprocessor.prepare_around(cube, &rect);
        let prediction = self.motion.predict(&frame, &kinematics);
        let gain = prediction.appearance_similarity - local.appearance_similarity;
        let prior = Prior { kinematics, history, is_camera_compensated: true };
        (prediction.is_located() && gain > config.min_similarity_gain).then_some((frame, prior, prediction))
    }

    async fn run_model_passes<'a>(
        &self,
        PreparedUpdate { frame, prior, prediction, proposal, split_detector, runs_model }: PreparedUpdate<'a>,
        log: &mut UpdateLog<M::Features>,
    ) -> Result<PendingUpdate<'a, M>> {
        let policy = self.create_policy(&prior);
        let described_rect = self.find_described_object(&policy, frame.cube, &prediction, log).await?;
        let runs_model = runs_model || described_rect.is_some();
        let proposed_rect = described_rect.or(proposal.map(|proposal| proposal.rect));
        let search = match runs_model {
            true => policy.search_frame(&self.localiser, frame, &prediction, proposed_rect, log).await?,
            false => SearchResult { frame, localisation: None, failed_region: None },
        };
        let detection = search.localisation.as_ref().map(|localisation| &localisation.detection);

        let tracked_mask = detection.map(|detection| &detection.mask);
        if let Some(detector) = split_detector.as_ref().filter(|detector| detector.is_split_suspected())
            && let Some(rect) =
                detector.confirm_split(self.model(), &search.frame, tracked_mask, &self.config).await?
        {
            return self.reinitialise(search.frame.cube, Kinematics::at_rest(rect, self.config.motion)).await;
        }

        let decision = self.decide_frame(&policy, &search.frame, &prediction, detection, runs_model);
        if let (Some(entry), Some(detection)) = (&self.frame_entry, detection)
            && detection.is_plausible(&self.config.detection)
            && let Some(rect) =
                entry.find_revealed_box(detection, decision.is_confirmed, &search.frame.cube.bounds())
        {
            return self.reinitialise(search.frame.cube, prior.kinematics.move_to(rect)).await;
        }
        let observation = self.create_observation(&prediction, &decision, detection, runs_model);
        let (mut refinement, refiner_history) = self.refine_observation(&observation).await?;
        if decision.is_unsupported {
            refinement.confidence =
                refinement.confidence.min(self.config.confirmation.max_unsupported_confidence);
        }
        let outcome = FrameOutcome {
            is_confirmed: decision.is_confirmed && !self.is_blank,
            confidence: refinement.confidence.into(),
            model_ran: runs_model,
            failed_region: search.failed_region,
            proposal_contrast: proposal
                .filter(|_| described_rect.is_none())
                .map(|proposal| proposal.contrast),
        };
        Ok(PendingUpdate::Advance(Box::new(FrameUpdate {
            search,
            prior,
            prediction,
            decision,
            observation,
            refinement,
            state: self.state.apply_outcome(&outcome, &self.config),
            refiner_history,
            split_detector: split_detector.filter(|detector| !detector.is_expired()),
        })))
    }

    /// Returns where the phrase suggests that a lost target is, on the frames on which that search is due.
    async fn find_described_object(
        &self,
        policy: &Policy<'_>,
        cube: &Cube,
        prediction: &Prediction,
        log: &mut UpdateLog<M::Features>,
    ) -> Result<Option<Rect>> {
        let is_due = policy.is_grounding_due(prediction) && self.model().grounding().is_some();
        let Some(phrase) = self.phrase.as_ref().filter(|_| is_due) else { return Ok(None) };
        let mut search = FrameSearch::new(self.localiser.model.clone(), cube, self.config.clone())?;
        let objects = search.find_untightened_objects(phrase).await?;
        log.timer.end_stage("recovery");
        Ok(policy.select_described_object(&objects))
    }

    fn decide_frame(
        &self,
        policy: &Policy,
        frame: &PreparedFrame,
        prediction: &Prediction,
        detection: Option<&Detection>,
        model_ran: bool,
    ) -> Decision {
        match detection {
            Some(detection) => {
                policy.apply_detection(frame, prediction, detection, self.schedule.frames_since_model())
            }
            None => policy.apply_prediction(frame, prediction, model_ran),
        }
    }

    fn create_observation(
        &self,
        prediction: &Prediction,
        decision: &Decision,
        detection: Option<&Detection>,
        model_ran: bool,
    ) -> Observation {
        Observation {
            rect: decision.kinematics.rect,
            predicted_rect: prediction.rect,
            appearance_similarity: prediction.appearance_similarity,
            relative_similarity: prediction.relative_similarity,
            model_ran,
            unconfirmed: !decision.is_confirmed,
            mask: detection.map(|detection| {
                MaskStats::from_detection(detection, self.history.compute_deficit(detection))
            }),
        }
    }

    /// Returns the refiner's output for `observation`, and its history after that.
    async fn refine_observation(&self, observation: &Observation) -> Result<(Refinement, RefinerHistory)> {
        let mut history = self.refiner_history.clone();
        let mut refinement = self.model().refine_box(&history.observe(observation)).await?;
        if self.is_blank {
            refinement.confidence = 0.0;
        }
        Ok((refinement, history))
    }

    /// Returns the refiner's confidence in the box of a new tracker, from one forward pass on the `cube` in which it
    /// was marked. The pass is not traced.
    async fn measure_initial_confidence(&self, cube: &Cube) -> Result<f32> {
        let prior =
            Prior { kinematics: self.motion.kinematics, history: self.history, is_camera_compensated: false };
        let (policy, rect) = (self.create_policy(&prior), prior.kinematics.rect);
        let frame = self.preprocessor.prepare_around(cube, &rect);
        let prediction = self.motion.predict(&frame, &prior.kinematics);
        let (request, mut log) = (SearchRequest { rect, is_wide: false }, UpdateLog::start(false));
        let localisation = self.localiser.localise(&frame, &self.motion.filter, request, &mut log).await?;
        let detection = localisation.as_ref().map(|localisation| &localisation.detection);
        let decision = self.decide_frame(&policy, &frame, &prediction, detection, true);
        let observation =
            Observation { rect, ..self.create_observation(&prediction, &decision, detection, true) };
        Ok(self.refine_observation(&observation).await?.0.confidence)
    }

    /// Starts a new tracker from the box of `kinematics`, as if the user had marked it. It detects no further split.
    async fn reinitialise<'a>(&self, cube: &Cube, kinematics: Kinematics) -> Result<PendingUpdate<'a, M>> {
        let (model, config) = (self.localiser.model.clone(), self.config.clone());
        let target = Target::mark_with_config(model, cube, &kinematics.rect, config).await?;
        let mut tracker = Box::new(Self {
            repair: self.repair.clone(),
            description: self.description.clone(),
            phrase: self.phrase.clone(),
            ..Self::new(&target, &self.text, &self.options).await?.0
        });
        let confidence = tracker.measure_initial_confidence(cube).await?;
        tracker.motion.kinematics = kinematics.with_rect(tracker.motion.kinematics.rect);
        Ok(PendingUpdate::Reinitialise { tracker, confidence })
    }

    fn commit(&mut self, pending: PendingUpdate<M>, mut log: UpdateLog<M::Features>) -> Estimate {
        let estimate = match pending {
            PendingUpdate::Advance(update) => self.commit_frame(*update, &mut log),
            PendingUpdate::Reinitialise { tracker, confidence } => {
                *self = Self { trace: self.take_trace(), ..*tracker };
                log.timer.end_stage("recovery");
                Estimate {
                    rect: self.motion.kinematics.rect,
                    mask: Some(self.initial_mask.clone()),
                    confidence: confidence.into(),
                    lost: false,
                    model_ran: true,
                    timings: Default::default(),
                }
            }
        };
        self.trace.append(&mut log.events);
        Estimate { timings: log.timer.timings, ..estimate }
    }

    fn commit_frame(
        &mut self,
        update: FrameUpdate<M::Features>,
        log: &mut UpdateLog<M::Features>,
    ) -> Estimate {
        let FrameUpdate { search: SearchResult { frame, localisation, .. }, prediction, decision, .. } =
            update;
        let (rect, model_ran) = (decision.kinematics.rect, update.observation.model_ran);
        self.state = update.state;
        self.refiner_history = update.refiner_history;
        self.split_detector = update.split_detector;
        let (bounds, detection) = (frame.cube.bounds(), localisation.as_ref().map(|found| &found.detection));
        self.frame_entry = self
            .frame_entry
            .and_then(|entry| entry.advance(detection.filter(|_| decision.is_confirmed), &bounds));
        self.schedule.advance(model_ran.then(|| rect.iou(&prediction.rect)));

        self.motion.kinematics = decision.kinematics;
        if decision.updates_filter {
            self.motion.update_appearance(&frame, &prediction);
        }
        log.timer.end_stage("motion");
        if let Some(localisation) = localisation.as_ref().filter(|_| decision.updates_memory) {
            self.localiser.update_memory(localisation, &rect, log);
            log.timer.end_stage("template");
        }
        let detection = localisation.map(|localisation| localisation.detection);
        if let Some(detection) = detection.as_ref().filter(|_| decision.updates_signature) {
            self.preprocessor.update_signature(&frame, &detection.mask);
            if decision.is_confirmed {
                self.localiser.reference.update(&frame, &detection.mask);
            }
        }
        self.history = update.prior.history;
        if decision.is_confirmed || update.prior.is_camera_compensated {
            self.thumbnail = Thumbnail::new(frame.cube);
        }
        if decision.is_confirmed {
            self.history.record_confirmation(rect, detection.as_ref());
        }
        self.preprocessor.update_exposure(frame.cube, &rect);
        log.emit(|| TraceEvent::Observed(update.observation));
        log.timer.end_stage("motion");

        let lost = self.state.is_lost();
        let refined = update.refinement.apply_to(&rect);
        let verified_rect = decision.verified_rect.filter(|_| !lost).unwrap_or(refined);
        let reported =
            refined.interpolate(&verified_rect, self.config.box_fusion.verified_weight).clamp_to(&bounds);
        Estimate {
            rect: reported.intersection(&bounds).unwrap_or(reported),
            mask: detection.filter(|_| !lost).map(|detection| detection.mask),
            confidence: update.refinement.confidence.into(),
            lost,
            model_ran,
            timings: Default::default(),
        }
    }
}

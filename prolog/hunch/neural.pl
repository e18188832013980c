:- module(hunch_neural,
          [ % conflicts.cpp, pictures.cpp
            examples_scores/3, row_picture/3,
            % concepts.cpp
            rule_set_new/6, rule_set_weights/2, is_taught/2, estimate_new/5, estimate_row/5, estimate_pushes/4,
            classes_new/4, classes_scores/5,
            % datasets.cpp
            declare_dataset/5, dataset_file/4, dataset_rows_named/4, rows_new/1, rows_add/3, rows_count/2,
            % model.cpp
            write_model/2, read_model/3, model_history/2, model_tensors_digest/2,
            checkpoint_open/5, checkpoint_restore/5, checkpoint_note_best/3, checkpoint_write/4,
            % networks.cpp
            declare_network/5, put_on_backbone/3, write_weights/3,
            % signals.cpp
            trap_new/2, trapped/1,
            % training.cpp
            examples_add_scene/4, examples_digest/4, check_device/1,
            examples_new/1, examples_count/2, examples_add/4, examples_add_reading/3, examples_keep/1,
            trainer_new/4, trainer_advance/5, trainer_epoch/2, trainer_foresee/3, trainer_revise/4,
            trainer_position/2, trainer_has_own_noise/1, snapshot_new/3, snapshot_restore/2
          ]).

/** <module> The predicates written in C++ that need LibTorch

Loading LibTorch takes longer than most queries, so other modules autoload this one.
*/

:- use_module(core, [load_foreign_part/1]).

:- initialization(load_foreign_part(neural), now).

/* The kernels that live in files of their own, named apart for each instruction set. */
#pragma once

#include "kernels/cpu/kernels.h"

#define ADIT_JOIN(variant, name) variant##_##name
#define ADIT_EXPAND_AND_JOIN(variant, name) ADIT_JOIN(variant, name)
#define ADIT_IN_VARIANT(name) ADIT_EXPAND_AND_JOIN(ADIT_VARIANT, name)

void ADIT_IN_VARIANT(add_products)(const AditPanelWork *work);
AditSpan ADIT_IN_VARIANT(summarise)(const double *values, size_t count);
void ADIT_IN_VARIANT(enter)(const double *values, size_t count, double mean, double factor,
                            double *coordinates);
void ADIT_IN_VARIANT(narrow)(const double *lines, size_t columns, float *tile);
void ADIT_IN_VARIANT(move)(const AditMoves *moves);
void ADIT_IN_VARIANT(find_stale)(const float *leads, const uint32_t *slots, size_t tiles,
                                 const float *limits, size_t count, uint32_t *stale);
void ADIT_IN_VARIANT(renew_leads)(const AditScreening *screening, const float *limits, size_t count,
                                  float *leads);
size_t ADIT_IN_VARIANT(shorten_leads)(const float *steps, size_t count, size_t tiles, float *leads,
                                      uint32_t *listed);
uint32_t ADIT_IN_VARIANT(find_moved)(const AditScreening *screening, const uint32_t *slots);
bool ADIT_IN_VARIANT(enqueue)(AditRowQueue *queue, const float *tile, uint32_t first,
                              uint32_t rows);

extern const AditNetworkKernels ADIT_IN_VARIANT(network);

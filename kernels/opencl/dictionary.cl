/* Codes a batch of genes by a dictionary, and sums the atoms' gradient. The mathematics is that of
 * engine/methods/bicluster/dictionary.h.
 *
 * `model` holds the atoms and then their products with each other. `lines` holds four sets of a
 * line for each atom, with a lane for each of `count` genes: the codes, what the estimate has spent
 * of each atom, the atoms' products with the gene, and those with the estimate. */

#define MOST_SWEEPS 5000
#define SETTLED 1e-6f

float threshold(float value, float gamma)
{
    return fmax(value - gamma, 0.0f) + fmin(value + gamma, 0.0f);
}

void solve(global const float *gram, uint atoms, uint count, float gamma, float delta,
           global float *codes, global float *estimates)
{
    for (uint sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        float moved = 0;
        float held = 0;

        for (uint k = 0; k < atoms; k++) {
            const float square = gram[k * atoms + k];
            const float before = codes[k * count];
            const float code =
                threshold(estimates[k * count] + square * before, gamma) / (square + delta);

            codes[k * count] = code;
            moved += fabs(code - before);
            held += fabs(code);
            for (uint other = 0; other < atoms; other++)
                estimates[other * count] -= gram[k * atoms + other] * (code - before);
        }
        if (moved <= SETTLED * held)
            return;
    }
}

void diffuse(global const float *gram, uint atoms, uint count, float gamma, float delta, float rate,
             uint iterations, global float *codes, global float *spent,
             global const float *products, global float *estimates)
{
    for (uint iteration = 0; iteration < iterations; iteration++) {
        for (uint k = 0; k < atoms; k++) {
            float left = products[k * count] - estimates[k * count];

            for (uint other = 0; other < atoms; other++)
                left -= gram[k * atoms + other] * codes[other * count];
            estimates[k * count] += rate * left;
            spent[k * count] += rate * (codes[k * count] - spent[k * count]);
        }
        for (uint k = 0; k < atoms; k++)
            codes[k * count] = threshold(estimates[k * count], gamma) / delta;
    }
}

/* One subject's value in the agents' estimate. */
float estimate(float value, global const float *weights, uint atoms, uint subjects,
               global const float *spent, uint count)
{
    for (uint k = 0; k < atoms; k++)
        value -= spent[k * count] * weights[k * subjects];
    return value;
}

/* A work-item takes a gene. Its four facts are the sums of squares of the estimate and of the gene,
 * the code's distance from its limit, and the size of its products. */
kernel void code(global const float *table, global const uint *genes, global const float *model,
                 uint atoms, uint subjects, uint count, float gamma, float delta, float rate,
                 uint iterations, float share, global float *lines, global float4 *facts)
{
    const uint lane = get_global_id(0);

    if (lane >= count)
        return;

    global const float *gram = model + atoms * subjects;
    global const float *sample = table + (size_t)genes[lane] * subjects;
    global float *codes = lines + lane;
    global float *spent = codes + atoms * count;
    global float *products = spent + atoms * count;
    global float *estimates = products + atoms * count;
    float errors = 0;
    float squares = 0;
    float distance = 0;
    float size = 0;

    for (uint k = 0; k < atoms; k++) {
        float product = 0;

        for (uint i = 0; i < subjects; i++)
            product += model[k * subjects + i] * sample[i];
        codes[k * count] = spent[k * count] = 0;
        products[k * count] = product;
        estimates[k * count] = iterations > 0 ? 0 : product;
    }
    if (iterations > 0)
        diffuse(gram, atoms, count, gamma, delta, rate, iterations, codes, spent, products,
                estimates);
    else
        solve(gram, atoms, count, gamma, delta, codes, estimates);
    for (uint k = 0; k < atoms; k++) {
        float left = products[k * count];

        size += fabs(left);
        distance += isfinite(estimates[k * count]) ? 0 : INFINITY;
        for (uint other = 0; other < atoms; other++)
            left -= gram[k * atoms + other] * codes[other * count];
        distance += fabs(threshold(left, gamma) - delta * codes[k * count]);
        spent[k * count] = iterations > 0 ? spent[k * count] : codes[k * count];
    }
    for (uint i = 0; i < subjects; i++) {
        const float left = estimate(share * sample[i], model + i, atoms, subjects, spent, count);

        errors += left * left;
        squares += sample[i] * sample[i];
    }
    facts[lane] = (float4)(errors, squares, distance, size);
}

/* A work-item takes a subject in a part of `part_size` genes, and leaves that part's gradient. */
kernel void gather(global const float *table, global const uint *genes, global const float *model,
                   uint atoms, uint subjects, uint count, uint part_size, float share,
                   global const float *lines, global float *gradients)
{
    const uint subject = get_global_id(0) % subjects;
    const uint part = get_global_id(0) / subjects;

    if (part * part_size >= count)
        return;

    global float *own = gradients + part * atoms * subjects + subject;
    for (uint k = 0; k < atoms; k++)
        own[k * subjects] = 0;
    for (uint lane = part * part_size; lane < min((part + 1) * part_size, count); lane++) {
        const float left =
            estimate(share * table[(size_t)genes[lane] * subjects + subject], model + subject,
                     atoms, subjects, lines + atoms * count + lane, count);

        for (uint k = 0; k < atoms; k++)
            own[k * subjects] += lines[k * count + lane] * left;
    }
}
